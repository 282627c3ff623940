"""Making one entry of two, two of one, and an entry of what a file says about it."""

from collections.abc import Callable, Collection, Hashable
from typing import TypeVar

from lexicon.entries.reading import frame_text
from lexicon.entries.shape import Entry, Frequency, Sense, Variant, copy_of, encode
from lexicon.entries.validation import distinct, one_line
from workspace.errors import InputError
from workspace.wording import gettext as _

T = TypeVar("T")


def merged(kept: Entry, other: Entry) -> Entry:
    """`kept` with all the senses and evidence of `other`, whose id and keys now lead to it."""
    entry = copy_of(kept)
    _fill(entry, other, ("pos", "type", "subtype"), overwrite=False)
    entry.senses += other.senses
    entry.examples += other.examples
    entry.suggested_examples += other.suggested_examples
    # Homographs were counted from the same occurrences, so their counts do not add up.
    combine = max if kept.key == other.key else sum
    forms = _counts([(v.form, v.count) for v in (*kept.variants, *other.variants)], combine)
    if other.headword != kept.headword:
        forms.setdefault(other.headword, 0)
    entry.variants = [Variant(form=form, count=count) for form, count in forms.items()]
    entry.variants.sort(key=lambda variant: -variant.count)
    corpora = [(each.corpus, each.count) for each in (*kept.frequencies, *other.frequencies)]
    entry.frequencies = [Frequency(corpus=c, count=n) for c, n in _counts(corpora, combine).items()]
    entry.relations = [r for r in (*entry.relations, *other.relations) if r.target != other.id]
    for name, value in other.fields.items():
        entry.fields[name] = "; ".join(distinct([entry.fields.get(name, value), value]))
    entry.note = "\n".join(distinct(filter(None, [entry.note, other.note])))
    entry.aliases += [other.key, *other.aliases]
    entry.merged_ids += [other.id, *other.merged_ids]
    entry.sources = distinct([*entry.sources, *other.sources])
    entry.admissions = distinct([*entry.admissions, *other.admissions])
    return entry


def with_evidence(present: Entry, arrived: Entry) -> Entry:
    """An entry that was there before its expression was admitted gains what it lacked."""
    entry = copy_of(present)
    entry.frequencies = _united(entry.frequencies, arrived.frequencies, lambda each: each.corpus)
    if entry.frequencies != present.frequencies:
        counted = {variant.form: variant for variant in (*entry.variants, *arrived.variants)}
        entry.variants = sorted(counted.values(), key=lambda variant: -variant.count)
        entry.flexibility = entry.flexibility or arrived.flexibility
        entry.examples = entry.examples or arrived.examples
        entry.suggested_examples += [*arrived.examples, *arrived.suggested_examples]
    entry.aliases.append(arrived.key)
    if not any(each.item == arrived.admissions[0].item for each in present.admissions):
        _fill(entry, arrived, ["pos", "type"], overwrite=False)
        _fill(entry, arrived, ["subtype"] * (entry.type == arrived.type), overwrite=False)
        entry.fields = arrived.fields | entry.fields
        entry.senses = entry.senses or arrived.senses
    return entry


def unmerged(entry: Entry, other: Entry, before: Entry) -> Entry:
    """The entry without what `other` brought, but with later edits. `before` is from before."""
    entry = copy_of(entry)

    def without(name: str, brought: list[T], key: Callable[[T], Hashable]) -> None:
        gone = set(map(key, brought)) - set(map(key, getattr(before, name)))
        setattr(entry, name, [each for each in getattr(entry, name) if key(each) not in gone])

    # A sense that has been edited since stays, so that the edit is not lost.
    without("senses", other.senses, encode)
    for name in ("examples", "suggested_examples"):
        without(name, [*other.examples, *other.suggested_examples], lambda each: each.text)
    for name in ("relations", "sources", "admissions"):
        without(name, getattr(other, name), encode)
    without("aliases", [other.key, *other.aliases], str)
    without("merged_ids", [other.id, *other.merged_ids], str)
    if other.id not in before.merged_ids:
        joined = merged(before, other)
        for name in ("variants", "frequencies", "fields", "note"):
            if getattr(entry, name) == getattr(joined, name):
                setattr(entry, name, getattr(before, name))
    entry.merged_ids = [each for each in entry.merged_ids if each != other.id]
    return entry


def _counts(pairs: list[tuple[str, int]], combine: Callable[[list[int]], int]) -> dict[str, int]:
    grouped: dict[str, list[int]] = {}
    for name, count in pairs:
        grouped.setdefault(name, []).append(count)
    return {name: combine(counts) for name, counts in grouped.items()}


def split(entry: Entry, sense_ids: Collection[str]) -> tuple[Entry, Entry]:
    """The entry without these senses, and a homograph that has them and their examples."""
    if unknown := set(sense_ids) - {sense.id for sense in entry.senses}:
        raise InputError(
            _("The entry has no sense {unknown}.", unknown=min(unknown)), field="senses"
        )
    stays, leaves = copy_of(entry), copy_of(entry)
    stays.senses = [sense for sense in stays.senses if sense.id not in sense_ids]
    leaves.senses = [sense for sense in leaves.senses if sense.id in sense_ids]
    stays.examples = [example for example in stays.examples if example.sense not in sense_ids]
    leaves.suggested_examples += [example for example in leaves.examples if not example.sense]
    leaves.examples = [example for example in leaves.examples if example.sense in sense_ids]
    leaves.id, leaves.merged_ids, leaves.sources, leaves.relations = "", [], [], []
    return stays, leaves


def updated(present: Entry, read: Entry, *, overwrite: bool) -> Entry:
    """The entry with what a file adds. Nothing is removed, since most formats say only part.

    With `overwrite` the file is the entry's own source, and wins where both have a value.
    """
    entry, read = copy_of(present), copy_of(read)
    _fill(entry, read, ("headword", "pos", "type", "subtype", "note"), overwrite)
    entry.fields = _united_fields(entry.fields, read.fields, overwrite)
    entry.frequencies = entry.frequencies or read.frequencies
    entry.variants = _united(entry.variants, read.variants, lambda each: one_line(each.form))
    entry.relations += read.relations
    entry.sources = distinct([*entry.sources, *read.sources])
    unpaired = list(entry.senses)
    sense_ids = {}
    for sense in read.senses:
        partner = _partner(sense, unpaired, overwrite, len(read.senses) == len(present.senses) == 1)
        if partner:
            unpaired.remove(partner)
            _update_sense(partner, sense, entry.fields, overwrite)
        else:
            entry.senses.append(sense)
        sense_ids[sense.id] = (partner or sense).id
    for example in read.examples:
        example.sense = sense_ids.get(example.sense, "")
    entry.examples = _united(entry.examples, read.examples, lambda each: one_line(each.text))
    return entry


def _fill(target: object, source: object, names: Collection[str], overwrite: bool) -> None:
    for name in names:
        old, new = getattr(target, name), getattr(source, name)
        if new and (not old or (overwrite and one_line(old) != one_line(new))):
            setattr(target, name, new)


def _united(present: list[T], read: list[T], key: Callable[[T], Hashable]) -> list[T]:
    known = set(map(key, present))
    return present + [each for each in read if key(each) not in known]


def _united_fields(
    present: dict[str, str], read: dict[str, str], overwrite: bool
) -> dict[str, str]:
    return present | {
        name: value
        for name, value in read.items()
        if name not in present or (overwrite and one_line(value) != one_line(present[name]))
    }


def _partner(read: Sense, senses: list[Sense], overwrite: bool, both_single: bool) -> Sense | None:
    """The present sense that a file's sense is about."""
    synsets = {link.ili or link.synset for link in read.links if link.kind == "equivalent"}
    tests: list[Callable[[Sense], object]] = [
        lambda sense: read.definition and one_line(sense.definition) == one_line(read.definition),
        lambda sense: synsets & {e.ili or e.synset for e in sense.links if e.kind == "equivalent"},
        lambda sense: overwrite and read.source_id and sense.source_id == read.source_id,
        lambda sense: sense.id == read.id,
        lambda sense: both_single and (overwrite or not (read.definition and sense.definition)),
    ]
    return next((sense for test in tests for sense in senses if test(sense)), None)


def _update_sense(sense: Sense, read: Sense, entry_fields: dict[str, str], overwrite: bool) -> None:
    _fill(sense, read, ("definition", "domain", "register", "polarity"), overwrite)
    own = {name: value for name, value in read.fields.items() if entry_fields.get(name) != value}
    sense.fields = _united_fields(sense.fields, own, overwrite)
    sense.paraphrases += read.paraphrases
    sense.links = _united(sense.links, read.links, lambda link: link.ili or link.synset)
    sense.count = sense.count or read.count
    if read.frame and (
        not sense.frame or (overwrite and frame_text(read.frame) != frame_text(sense.frame))
    ):
        sense.frame = read.frame
    known = {(each.language, each.text): each for each in sense.translations}
    for translation in read.translations:
        present = known.get((translation.language, translation.text))
        if present is None:
            sense.translations.append(translation)
        elif overwrite and translation.status != "preferred":
            # "Preferred" is also what a file means by saying nothing.
            present.status = translation.status
