"""ReRelEM's relations as rules for `extract.rules.derive`, and all that a document's links imply."""

from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

from askrel.data_gen.corpora.harem import IDENTITY, HaremDocument, Link, Mention
from askrel.errors import AskrelError
from askrel.extract import rules
from askrel.querify.relation import Relation

INCLUDES, INCLUDED, PLACE_OF, OCCURS_IN, OTHER = "inclui", "incluido", "sede_de", "ocorre_em", "outra"
PLACE = "LOCAL"

_RELATIONS = [
    Relation(IDENTITY, ("What else is {x} called?",), identity=True),
    Relation(INCLUDES, ("What does {x} include?",), transitive=True, inverse=INCLUDED),
    Relation(PLACE_OF, ("What is at {x}?",), inverse=OCCURS_IN, chains=((INCLUDES, PLACE_OF),)),
    Relation(OTHER, ("What is {x} related to?",), symmetric=True),
    Relation("relacao_familiar", ("Who is a relative of {x}?",), symmetric=True),
    Relation("relacao_profissional", ("Who works with {x}?",), symmetric=True),
    Relation("vinculo_inst", ("Who or what is {x} affiliated with?",), symmetric=True),
    Relation("outra_edicao", ("What is another edition of {x}?",), symmetric=True),
    Relation("autor_de", ("What is {x} the author of?",), inverse="obra_de"),
    Relation("datado_de", ("When does {x} date from?",), inverse="data_de"),
    Relation("localizado_em", ("Where is {x} kept?",), inverse="localizacao_de"),
    Relation("natural_de", ("Where was {x} born?",), inverse="local_nascimento_de"),
    Relation("nome_de", ("What is {x} the name of?",), inverse="nomeado_por"),
    Relation("participante_em", ("What did {x} take part in?",), inverse="ter_participacao_de"),
    Relation("praticado_em", ("Where is {x} practised?",), inverse="pratica_se"),
    Relation("praticante_de", ("What does {x} practise?",), inverse="praticado_por"),
    Relation("produtor_de", ("What does {x} produce?",), inverse="produzido_por"),
    Relation("proprietario_de", ("What does {x} own?",), inverse="propriedade_de"),
    Relation("representante_de", ("Whom does {x} represent?",), inverse="representado_por"),
    Relation("residente_de", ("Where does {x} live?",), inverse="residencia_de"),
]
RELATIONS = {relation.name: relation for relation in _RELATIONS}
_SPELLINGS = {"outrarel": OTHER, "outra_rel": OTHER, "residente_em": "residente_de"}


class Facet(NamedTuple):
    """A stretch of text in one of its categories. Alternatives that repeat a name share its facets."""

    start: int
    end: int
    category: str


Triple = tuple[Facet, str, Facet]


def facets(mention: Mention) -> list[Facet]:
    return [Facet(mention.start, mention.end, category) for category in mention.categories or [""]]


def expand(document: HaremDocument) -> set[Triple]:
    """The document's relations with all that follow from them, in both directions."""
    mentions = {mention.id: mention for mention in document.mentions}
    nodes = {repr(facet): facet for mention in document.mentions for facet in facets(mention)}
    stated = {
        (repr(source), relation, repr(target)): 1.0
        for link in document.links
        for source, relation, target in _triples(link, mentions[link.source], mentions[link.target])
    }
    try:
        derived = rules.derive(stated, RELATIONS)
    except AskrelError:
        raise AskrelError(
            f"document {document.id!r}: its relations expand to more than {rules.MAX_DERIVED:,}. "
            "Split it into smaller documents."
        ) from None
    triples = ((nodes[source], relation, nodes[target]) for source, relation, target in (*stated, *derived))
    return {triple for triple in triples if triple[0][:2] != triple[2][:2]}


def _triples(link: Link, source: Mention, target: Mention) -> Iterator[Triple]:
    """Where a link leaves a vague name's facet open, it holds for each facet that suits the relation."""
    relation = _SPELLINGS.get(link.relation, link.relation)
    pairs = list(product(_named(source, link.source_facet), _named(target, link.target_facet)))
    suited = [(one, other) for one, other in pairs if _suits(one.category, relation, other.category)]
    if (source.start, source.end) != (target.start, target.end):
        yield from ((one, relation, other) for one, other in suited or pairs)


def _named(mention: Mention, name: str) -> list[Facet]:
    """The facets that have this category or, as the collection sometimes writes it, this type."""
    every = facets(mention)
    return (
        [facet for facet in every if facet.category == name]
        or [facet for facet in every if name in mention.categories.get(facet.category, "").split()]
        or every
    )


def _suits(source: str, relation: str, target: str) -> bool:
    if relation in (IDENTITY, INCLUDES, INCLUDED):
        return source == target
    if relation == PLACE_OF:
        return source == PLACE != target
    return relation != OCCURS_IN or target == PLACE != source
