"""The entry document: what is stored, edited, served over REST and written as JSON."""

import hashlib
import re
import secrets
from typing import Annotated, Literal, get_args

import msgspec
from msgspec import Meta

MAX_HEADWORD = 300
MAX_NAME = 200
MAX_TEXT = 20_000
MAX_LIST = 1_000

ENTRY_ID = re.compile(r"e[0-9a-f]{12}")
SENSE_ID = re.compile(r"s[0-9a-f]{12}")
LANGUAGE_TAG = re.compile(r"[A-Za-z]{2,3}(-[A-Za-z0-9]{1,8})*")

Status = Literal["draft", "in_review", "approved", "rejected"]
TermStatus = Literal["preferred", "admitted", "deprecated"]
Polarity = Literal["", "positive", "negative", "neutral", "context-dependent"]
LinkKind = Literal["equivalent", "broader", "narrower"]
RelationType = Literal["synonym", "antonym", "variant", "broader", "narrower", "related"]
STATUSES: dict[Status, str] = {
    "draft": "Draft",
    "in_review": "In review",
    "approved": "Approved",
    "rejected": "Rejected",
}
POLARITIES = get_args(Polarity)[1:]

Name = Annotated[str, Meta(max_length=MAX_NAME)]
Text = Annotated[str, Meta(max_length=MAX_TEXT)]
Count = Annotated[int, Meta(ge=0, le=10**15)]
BOUNDED = Meta(max_length=MAX_LIST)


class Part(msgspec.Struct, forbid_unknown_fields=True, gc=False):
    """Documents hold no cycles, so the garbage collector can pass them by."""


class Component(Part):
    """A word of the headword. A slot, like "someone's", is filled by other words in text."""

    form: Text
    lemma: Text = ""
    pos: Name = ""
    slot: bool = False
    inflects: bool = False


class Variant(Part):
    """An attested spelling, with " … " where other words intervene."""

    form: Text
    count: Count = 0


class Flexibility(Part):
    """The most words that may intervene, and whether the components may change places."""

    gap: Count = 0
    reorders: bool = False


class Frequency(Part):
    corpus: Text
    count: Count


class Example(Part):
    """A sentence. Spans are [start, end] in code points; `sense` is empty for the whole entry."""

    text: Text
    spans: Annotated[list[tuple[Count, Count]], BOUNDED] = []
    source: Text = ""
    sense: Name = ""


class Translation(Part):
    """A term for the sense in another language, or another term in the lexicon's own."""

    language: Name
    text: Text
    status: TermStatus = "preferred"
    source: Text = ""


class Role(Part):
    """One place in a valency frame."""

    name: Name = ""
    category: Name = ""
    preposition: Name = ""
    semantic_class: Name = ""
    optional: bool = False


class Link(Part):
    """A synset that a sense corresponds to. `wordnet` is its id and version, as in "oewn:2025"."""

    synset: Name = ""
    wordnet: Name = ""
    ili: Name = ""
    kind: LinkKind = "equivalent"


class Sense(Part):
    """One meaning. Leave `id` empty for a new sense; `count` is its confirmed occurrences."""

    id: Name = ""
    definition: Text = ""
    domain: Name = ""
    register: Name = ""
    polarity: Polarity = ""
    paraphrases: Annotated[list[Text], BOUNDED] = []
    translations: Annotated[list[Translation], BOUNDED] = []
    frame: Annotated[list[Role], BOUNDED] = []
    links: Annotated[list[Link], BOUNDED] = []
    count: Count = 0
    fields: dict[Name, Text] = {}
    source_id: Text = ""


class Relation(Part):
    """`target` is the id of an entry that is a synonym of this one, broader than it, and so on."""

    type: RelationType
    target: Name


class Source(Part):
    """A file that the entry was imported from, and the entry's id there."""

    name: Name
    id: Text = ""


class Admission(Part):
    """The decision that admitted the expression. `votes` counts the judgements by label."""

    campaign: Text
    item: int
    label: Text
    run: Text = ""
    by_rule: bool = True
    votes: dict[Text, Count] = {}
    answers: dict[Text, list[Text]] = {}


class Entry(Part, kw_only=True):
    """An expression in the lexicon.

    `key` is its identity in corpora and `aliases` are further keys that mean the same entry.
    `merged_ids` are the entries that this one succeeds. `suggested_examples` are good sentences
    that nobody has picked; exports other than JSON leave them out.
    """

    id: Name = ""
    headword: Annotated[str, Meta(max_length=MAX_HEADWORD)]
    status: Status = "approved"
    pos: Name = ""
    type: Name = ""
    subtype: Name = ""
    senses: Annotated[list[Sense], BOUNDED] = []
    examples: Annotated[list[Example], BOUNDED] = []
    suggested_examples: Annotated[list[Example], BOUNDED] = []
    components: Annotated[list[Component], BOUNDED] = []
    variants: Annotated[list[Variant], BOUNDED] = []
    flexibility: Flexibility | None = None
    frequencies: Annotated[list[Frequency], BOUNDED] = []
    relations: Annotated[list[Relation], BOUNDED] = []
    fields: dict[Name, Text] = {}
    note: Text = ""
    key: Text = ""
    aliases: Annotated[list[Text], BOUNDED] = []
    merged_ids: Annotated[list[Name], BOUNDED] = []
    sources: Annotated[list[Source], BOUNDED] = []
    admissions: Annotated[list[Admission], BOUNDED] = []


class Field(Part):
    """A field that a project adds to its entries. With no choices it takes any text."""

    name: Name
    choices: Annotated[list[Name], BOUNDED] = []


class Agreement(Part):
    """How well the annotators of one campaign agreed; an undefined figure is null."""

    campaign: Text
    items: Count = 0
    fleiss_kappa: float | None = None
    krippendorff_alpha: float | None = None


class Header(Part):
    """What is said of a lexicon as a whole. `release` and `date` are empty in a working copy."""

    title: Name = ""
    language: Name = ""
    licence: Name = ""
    authors: Annotated[list[Name], BOUNDED] = []
    release: Name = ""
    date: Name = ""
    typology: dict[Name, list[Name]] = {}
    fields: Annotated[list[Field], BOUNDED] = []
    agreement: list[Agreement] = []


encode = msgspec.json.Encoder().encode
decode = msgspec.json.Decoder(Entry).decode


def copy_of(entry: Entry) -> Entry:
    return decode(encode(entry))


def fingerprint(entry: Entry) -> str:
    """Names an entry's content, so that an exported table can say what it started from."""
    return "f" + hashlib.blake2b(encode(entry), digest_size=5).hexdigest()


def new_id(prefix: Literal["e", "s"]) -> str:
    return prefix + secrets.token_hex(6)


def derived_id(prefix: Literal["e", "s"], *parts: object) -> str:
    """An id that is the same each time a file is read."""
    return prefix + hashlib.blake2b(repr(parts).encode(), digest_size=6).hexdigest()
