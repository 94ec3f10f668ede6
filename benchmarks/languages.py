"""Extraction with given subjects from short texts of our own: python -m benchmarks.languages READER

The texts are model-written and model-labelled. Each language has the same eight, with other names.
"""

import sys

from askrel import Extractor, Reader, Schema
from askrel.eval.metrics import Tally
from askrel.extract.merging import name_key

RELATIONS = {
    "born": "place_of_birth",
    "when": "date_of_birth",
    "studied": "educated_at",
    "works": "employer",
    "spouse": "spouse",
    "founder": "founder",
    "seat": "headquarters_location",
}
# Subject | text | its facts
CASES = {
    "Persian": """
مریم راد|مريم راد در سال ۱۹۷۲ در شیراز به دنیا آمد.|born=شیراز;when=۱۹۷۲
علیرضا کریمی|علی‌رضا کریمی نقاش است. در دانشگاه تهران درس خواند.|studied=دانشگاه تهران
آریاتک|شرکت آریاتک را سارا نوری تأسیس کرد. دفتر مرکزی آن در اصفهان است.|founder=سارا نوری;seat=اصفهان
نیما صدر|نیما صدر با لیلا فرهادی ازدواج کرد.|spouse=لیلا فرهادی
پریسا امینی|دکتر پریسا امینی برای بانک ملت کار می‌کند.|works=بانک ملت
رضا یزدانی|رضا یزدانی در تبریز متولد شد. حسن مرادی در مشهد متولد شد.|born=تبریز
کامران زند|کامران زند دیروز به رشت سفر کرد.|
شیرین بهار|شیرین بهار کتاب خواندن را دوست دارد. هوا سرد بود.|""",
    "Portuguese": """
Ana Reis|Ana Reis nasceu em Coimbra, em 1972.|born=Coimbra;when=1972
Rui Melo|Rui Melo é pintor. Estudou na Universidade do Porto.|studied=Universidade do Porto
Lusatec|A Lusatec foi fundada por Sara Nunes. A sua sede fica em Braga.|founder=Sara Nunes;seat=Braga
Nuno Sá|Nuno Sá casou-se com Leila Faria.|spouse=Leila Faria
Paula Lima|A Dra. Paula Lima trabalha para o Banco Atlântico.|works=Banco Atlântico
João Vaz|João Vaz nasceu no Recife. Hugo Mota nasceu em Salvador.|born=Recife
Caio Luz|Caio Luz viajou ontem para Faro.|
Inês Prado|Inês Prado gosta de ler. O tempo estava frio.|""",
    "Chinese": """
李明|李明1972年出生于苏州。|born=苏州;when=1972年
王芳|王芳是一位画家。曾就读于复旦大学。|studied=复旦大学
华星科技|华星科技由陈静创立。公司总部位于深圳。|founder=陈静;seat=深圳
赵磊|赵磊与刘丽结婚。|spouse=刘丽
孙悦|孙悦博士在招商银行工作。|works=招商银行
周涛|周涛出生在北京。吴刚出生在西安。|born=北京
郑凯|郑凯昨天去了青岛旅游。|
林雪|林雪喜欢读书。天气很冷。|""",
}

if __name__ == "__main__":
    extractor = Extractor(Schema.builtin(*RELATIONS.values()), Reader(sys.argv[1]))
    for language, cases in CASES.items():
        tally = Tally()
        for subject, text, facts in (line.split("|") for line in cases.strip().splitlines()):
            pairs = (fact.split("=") for fact in facts.split(";") if fact)
            gold = {(RELATIONS[relation], name_key(object)) for relation, object in pairs}
            found = {(fact.relation, name_key(fact.object)) for fact in extractor.extract(text, [subject])}
            tally += Tally(len(found & gold), len(found), len(gold))
        print(f"{language}: {tally.right} of {tally.gold} facts, and {tally.predicted - tally.right} false")
