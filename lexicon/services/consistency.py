"""A campaign's marked expressions: how consistently they were marked, and sending them on."""

from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

from acquisition.languages import Language, get_language
from annotation.models import Assignment, Campaign, Item
from annotation.services import blindness
from annotation.services.marked_text import require_sentences
from annotation.spans.answers import spans_in
from annotation.spans.consistency import DISPUTED, MARKED, UNMARKED, Group, Read, groups_of
from lexicon.entries import shape
from lexicon.entries.typology import TYPE_OF_POS
from lexicon.models import Entry, Mention
from lexicon.services.confirmations import PICKED_A_SENSE
from lexicon.services.entries import entries_add
from lexicon.services.finding import KNOWN, entries_visible
from lexicon.services.storage import lexicon_of
from workspace.models import Ability, Member


@dataclass
class Marking:
    """The sentences that were read, as (item id, content), and their expressions."""

    sentences: list[tuple[int, dict[str, Any]]]
    groups: dict[str, Group]  # by key
    entries: dict[str, str]  # the id of the entry that knows each key, where one does

    def summary(self, key: str) -> dict[str, Any]:
        group = self.groups[key]
        return {
            "expression": key,
            "entry": self.entries.get(key),
            "categories": group.categories,
            "consistent": group.consistent,
            **{state: group.count(state) for state in (MARKED, DISPUTED, UNMARKED)},
        }

    def occurrences(self, key: str) -> list[dict[str, Any]]:
        found = []
        for sentence, words, state, categories in self.groups[key].occurrences:
            item, content = self.sentences[sentence]
            where = {"item": item, "words": [word + 1 for word in words], "state": state}
            found.append(where | {"categories": categories} | as_example(content, words))
        return found


def as_example(content: dict[str, Any], words: Collection[int]) -> dict[str, Any]:
    """The `text` of a sentence item, with the `spans` of these words."""
    text, spans = "", list[list[int]]()
    for number, (word, space) in enumerate(zip(content["words"], content["spaces"], strict=True)):
        if number in words and number - 1 in words:
            spans[-1][1] = len(text) + len(word)
        elif number in words:
            spans.append([len(text), len(text) + len(word)])
        text += word + " " * space
    return {"text": text, "spans": spans}


def campaign_marking(*, by: Member, campaign: Campaign) -> Marking:
    """A decided sentence counts as decided, and any other as its annotators have marked it."""
    by.require(Ability.CURATE)
    require_sentences(campaign)
    items = campaign.items.exclude(blindness.hidden(by, campaign)).exclude(votes=0, label="")
    seats = Assignment.objects.filter(
        item__in=items.exclude(state=Item.State.DECIDED), state=Assignment.State.JUDGED
    )
    votes: dict[int, list[Any]] = {}
    for item, answers in seats.values_list("item", "answers"):
        votes.setdefault(item, []).append(answers)
    rows = items.order_by("pk").values_list("pk", "content__data", "decision__answers")
    latest = [row for _, row in sorted({row[1]["sentence"]: row for row in rows}.items())]
    blindness.votes_seen(by, campaign)
    read = [
        Read(content["lemmas"], [spans_in(each) for each in votes.get(item, [decided])])
        for item, content, decided in latest
    ]
    groups = {" ".join(group.lemmas): group for group in groups_of(read)}
    known = Mention.objects.filter(project=by.project, kind__in=KNOWN, value__in=list(groups))
    entries = known.filter(entry__in=entries_visible(by)).values_list("value", "entry__uid")
    return Marking([(item, content) for item, content, _ in latest], groups, dict(entries))


def expressions_send(*, by: Member, campaign: Campaign, keys: Collection[str]) -> list[Entry]:
    """Make entries of marked expressions. Those that the lexicon knows are passed over."""
    marking, language = (
        campaign_marking(by=by, campaign=campaign),
        get_language(by.project.language),
    )
    typology = lexicon_of(by.project).header.typology
    documents = []
    for key in (key for key in keys if key in marking.groups):
        group = marking.groups[key]
        entry = _entry(marking, group, campaign.name, language)
        for type_name, subtypes in typology.items():
            if group.categories[0] in subtypes:
                entry.type, entry.subtype = type_name, group.categories[0]
        entry.type = entry.type or (entry.pos and TYPE_OF_POS[entry.pos])
        entry.type = entry.type if entry.type in typology else ""
        documents.append(entry)
    return entries_add(by=by, documents=documents)


def _entry(marking: Marking, group: Group, source: str, language: Language) -> shape.Entry:
    """Its verb is cited by its lemma, and its other words in their commonest spelling."""
    marked = [each for each in group.occurrences if each.state != UNMARKED]
    contents = [marking.sentences[each.sentence][1] for each in marked]
    spellings = Counter(
        tuple((content["words"][w], content["lemmas"][w], content["tags"][w]) for w in each.words)
        for each, content in zip(marked, contents, strict=True)
        if tuple(content["lemmas"][word] for word in each.words) == group.lemmas
    )
    words = spellings.most_common(1)[0][0]
    tags = [tag for _, _, tag in words]
    verb = tags.index("VERB") if "VERB" in tags else None
    components = [
        shape.Component(
            lemma if n == verb else form if tag == "PROPN" else form.lower(), lemma, tag
        )
        for n, (form, lemma, tag) in enumerate(words)
    ]
    examples = [as_example(c, each.words) for each, c in zip(marked, contents, strict=True)]
    nominal = set(tags) <= {"NOUN", "PROPN", "ADJ"} and tags[-1] != "ADJ"
    return shape.Entry(
        headword=language.join(each.form for each in components)[: shape.MAX_HEADWORD],
        pos="VERB" if verb is not None and "NOUN" not in tags[:verb] else "NOUN" * nominal,
        components=components,
        examples=[
            shape.Example(each["text"], [(start, end) for start, end in each["spans"]], source)
            for each in examples[:PICKED_A_SENSE]
        ],
    )
