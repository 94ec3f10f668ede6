"""Persian, Portuguese and Chinese, from raw text to an answer's offsets."""

import unicodedata

import numpy as np
import pytest
from huggingface_hub import hf_hub_download
from hypothesis import given, settings
from hypothesis import strategies as st
from tokenizers import Tokenizer

from askrel import values
from askrel.extract.merging import is_local, name_key
from askrel.rcmodel.decode import decode
from askrel.rcmodel.loss import answer_spans, targets
from askrel.rcmodel.windows import Cutter
from askrel.records import Example
from askrel.text import find, fold, sentences, word_keys, words

HALF = "\u200c"
PIECES = [
    *"علیيكکآهۀـ\u064e\u0654ﻻﷲﻣﺪ۱٢٫؟،؛«»北京在的。！？“”（）．，Ａ１aãº.!- \n",
    *(HALF, "\u200f", "\u0303", "Dra. ", "séc. ", " de ", "𠮷"),
]
TEXTS = st.lists(st.sampled_from(PIECES), max_size=60).map("".join)
seeded = settings(derandomize=True, deadline=None, max_examples=150)


def cut(places, text):
    return [text[start:end] for start, end in places]


def nfd(text):
    return unicodedata.normalize("NFD", text)


@pytest.fixture(scope="module")
def cutter():
    return Cutter(Tokenizer.from_file(hf_hub_download("FacebookAI/xlm-roberta-base", "tokenizer.json")), 384)


@pytest.mark.parametrize(
    "parts",
    [
        "A Dra. Costa mora na Av. Paulista, n.º 12. |O Eng. Rui e a sra. Lima saíram.",
        "No séc. XIX, D. Pedro ficou em 1.º lugar. |Veja a pág. 12 e o art. 5.º da lei.",
        nfd("No séc. XIX não havia paz. |É o que diz a pág. 3."),
        "Ela viu o mar. |Depois fundou a Lusa Ltda. |Morreu em 3 de fev. de 1990.",
        "— Vens? — perguntou ela. |Ele disse: «Vou sair.» |Depois saiu.",
        "Ann studied Eng. |She left long ago. |Rui mora longe daqui, numa casa azul perto do rio.",
        "آیا او برگشت؟ |بله، برگشت؛ اما دیر. |قیمت ۱۲.۵ تومان بود!",
        "دکتر م. احمدی در سال ۱۳۵۷ ه.ش. آمد.|او رفت. |۱۳۹۰ سال خوبی بود.",
        f"او گفت: «من می{HALF}روم.» |سپس پرسید «چرا؟» و رفت.\u200f |تمام شد.",
        "他出生于北京。|她在哪里？|真的吗？！|他说：“我们走吧。”|1990年他走了。|iPhone很好。",
        "他问“为什么？”的时候，我走了。|（见下文。）|《你好！李焕英》是电影。",
        "他在Google Inc. 工作。|Dr. Smith花了１２．５元。|約翰．史密斯來了。",
        "He left. |他走了。|She came.",
    ],
)
def test_sentences(parts):
    text = parts.replace("|", "")
    assert cut(sentences(text), text) == [part.strip(" \u200f") for part in parts.split("|")]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (f"می{HALF}روم، کتاب{HALF} فرانسه{HALF}ی", [f"می{HALF}روم", "،", "کتاب", "فرانسه", "ی"]),
        ("تهـــرانِ ۱۲٫۵ ﻣﺪﺭﺳﻪ؟", ["تهـــرانِ", "۱۲٫۵", "ﻣﺪﺭﺳﻪ", "؟"]),
        (nfd("1.º São d'água deu-lhe"), ["1.º", nfd("São"), nfd("d'água"), "deu", "-", "lhe"]),
        ("在ＩＢＭ和Google花１．５元", ["在", "ＩＢＭ", "和", "Google", "花", "１．５", "元"]),
    ],
)
def test_words(text, expected):
    assert cut(words(text), text) == expected


SPELLINGS = [
    ["علیرضا کریمی", f"علی{HALF}رضا کریمی", "علي رضا كريمي", "عَلیرِضا کریـــمیِ", "ﻋﻠﯿﺮﺿﺎ ﮐﺮﯾﻤﯽ"],
    ["عبدالله اسلامی", "عبدﷲ اسﻻمی", "عبد الله إسلامي"],
    ["خرم آباد ۲", nfd("خرمآباد 2"), f"خرم{HALF}اباد ٢"],
    ["São João", nfd("São João"), "São\nJoão"],
    ["IBM中国", "ＩＢＭ 中国", "IBM中\n国"],
    ["玛丽·居里", "玛丽・居里"],
]


@pytest.mark.parametrize("spellings", SPELLINGS)
def test_a_name_is_one_in_all_its_spellings(spellings):
    assert len({name_key(name) for name in spellings}) == 1
    for name in spellings:
        for other in spellings:
            text = f"ﻻ کِتاب، {other}{HALF} و ({other})"
            assert cut(find(name, text), text) == [other, other]
            assert word_keys(name)[-1] in word_keys(text)


@pytest.mark.parametrize(
    ("name", "text", "found"),
    [
        ("علی", f"علیرضا و علی{HALF}رضا", 0),
        ("رضا", f"علی{HALF}رضا", 0),
        ("مادر", "ما در خانه", 0),
        ("فرانسه", f"فرانسه{HALF}ی امروز و فرانسهٔ دیروز", 2),
        ("Joa", nfd("João"), 0),
        ("avó", "avô", 0),
        ("Google", "他在Google工作，不在Googleplex。", 1),
        ("ـ", "تهـران", 0),
    ],
)
def test_a_name_is_whole_words(name, text, found):
    assert len(list(find(name, text))) == found


@pytest.mark.parametrize("name", ["ela", "他们", "او"])
def test_a_pronoun_is_not_one_entity_across_documents(name):
    assert is_local(name, None)


@pytest.mark.parametrize(
    ("text", "standard"),
    [
        ("23 de junho de 1912", "1912-06-23"),
        (nfd("em 1.º de março de 1950"), "1950-03-01"),
        ("1.200.000", "1200000"),
        ("R$ 1.200,50", "1200.5"),
        ("2,5 milhões de euros", "2500000"),
        ("5 mil", "5000"),
        ("۲۳ ژوئن ۱۹۱۲", "1912-06-23"),
        ("۱۳۵۷", "1357"),
        ("۱۲٫۵ درصد", "12.5"),
        ("۱٬۲۰۰ نفر", "1200"),
        ("۳ میلیون", "3000000"),
        ("１９１２年6月23日", "1912-06-23"),
        ("1368年1月", "1368-01"),
        ("1.5亿美元", "150000000"),
        ("1,200人", "1200"),
        *((text, None) for text in ("1.200", "1,200", "3 millions", "500多人", "1912年13月")),
        *((text, None) for text in ("۱۳۵۷/۱۱/۲۲", "1357/11/22", "۲۲ بهمن ۱۳۵۷")),
    ],
)
def test_values(text, standard):
    value = values.parse(text, english=False)
    assert (value.standard if value else None) == standard


@pytest.mark.parametrize("split", [words, sentences])
@seeded
@given(text=TEXTS)
def test_pieces_are_in_order_and_hold_every_letter(split, text):
    edges = [edge for place in split(text) for edge in place]
    assert edges == sorted(edges)
    assert [c for c in "".join(cut(split(text), text)) if c.isalnum()] == [c for c in text if c.isalnum()]


@seeded
@given(before=TEXTS, after=TEXTS, spellings=st.sampled_from(SPELLINGS), data=st.data())
def test_a_name_is_found_at_its_own_offsets(before, after, spellings, data):
    name, written = (data.draw(st.sampled_from(spellings)) for _ in range(2))
    start = len(before) + 1
    assert (start, start + len(written)) in find(name, f"{before}({written}){after}")


@seeded
@given(text=TEXTS)
def test_any_text_has_a_key_and_folds_once(text):
    assert name_key(text) and fold(fold(text)) == fold(text)


@seeded
@given(text=TEXTS)
def test_a_window_has_every_letter_at_its_own_tokens(cutter, text):
    windows = list(cutter.windows("?", text))
    read = "".join(cut(windows[0].offsets, text)) if windows else ""
    assert [c for c in read if c.isalnum()] == [c for c in text if c.isalnum()]

    def letters(some):
        return [c for c in unicodedata.normalize("NFKD", some) if c.isalnum()]

    for window in windows:
        for (first, last), word in zip(window.tokens, cut(window.offsets, text), strict=True):
            tokens = [cutter._tokenizer.id_to_token(id) for id in window.ids[first : last + 1]]
            assert "<unk>" in tokens or letters("".join(tokens)) == letters(word)


def answers(cutter, text, answer):
    """What is decoded from a network that has learnt exactly this answer."""
    spans = answer_spans(Example("", "?", "", text, (answer,)))
    found = set()
    for window in cutter.windows("?", text):
        logits = np.full((len(window.ids), 3), -20.0)
        logits[window.null] = 0
        for channel, (side, wanted) in enumerate(zip((0, 1, 0), targets(window, spans).T, strict=True)):
            logits[window.tokens[wanted > 0, side], channel] = 9
        found |= {
            (span.text, text[span.start : span.end]) for span in decode(text, window, logits, floor=0.5)
        }
    assert all(told == there for told, there in found)
    return [told for told, _ in found]


LONG = "因为那一年冬天特别冷而且道路被大雪封住所以" * 4


@pytest.mark.parametrize(
    ("text", "answer", "expected"),
    [
        ("ﺍﻭ در دانشگاهِ تهـران، درس خواند.", "دانشگاه تهران", "دانشگاهِ تهـران"),
        ("او در تهران، درس خواند.", "تهران،", "تهران"),
        (nfd("Ação: nasceu em São Tomé, no séc. XX."), "São Tomé", nfd("São Tomé")),
        ("天气很好。" * 300 + "他在北京工作。" + "天气很好。" * 300, "北京", "北京"),
        ("他是中国的作家。", "中国", "中国"),
        ("他写了《家》、《春》。", "、《春》。", "《春》"),
        ("他住上海（东部）。", "（东部", "东部"),
        (f"他没有来，{LONG}。", LONG, LONG),
    ],
    ids=range(8),
)
def test_an_answer_comes_back_with_its_offsets(cutter, text, answer, expected):
    assert answers(cutter, text, answer) == [expected]
