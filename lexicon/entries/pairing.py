"""Which entry of the lexicon each entry of a file is about, and what importing it changes."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass

from msgspec.structs import replace

from acquisition.languages import Language
from lexicon.entries.combining import updated
from lexicon.entries.differences import choices, resolved
from lexicon.entries.headwords import analyse, bare_key, near_keys, own_keys
from lexicon.entries.shape import Entry, decode, derived_id, encode
from lexicon.entries.validation import cleaned


@dataclass
class Pair:
    read: Entry
    target: str = ""  # the id of the entry that it is about; empty for a new one
    overwrite: bool = False  # whether the file is that entry's own source
    resembles: str = ""  # for a new entry, the id of one that may be the same
    resembled_headword: str = ""


def pair(
    read: Sequence[Entry], present: Mapping[str, Entry], language: Language, *, lossless: bool
) -> list[Pair]:
    """Pair by id, then by source id, headword and key. `present` includes deleted entries."""
    pairs = [Pair(entry) for entry in read]
    successors = {old: entry.id for entry in present.values() for old in entry.merged_ids}
    for each in pairs:
        _pair_by_id(each, present, successors, language, lossless)
    claimed = {each.target for each in pairs}

    def pair_by(
        theirs: Callable[[Entry], Iterable[Hashable]],
        ours: Callable[[Entry], Iterable[Hashable]],
        overwrite: bool = False,
    ) -> None:
        waiting = [each for each in pairs if not each.target]
        index = defaultdict(list)
        for entry in present.values() if waiting else ():
            if entry.id not in claimed:
                for mark in ours(entry):
                    index[mark].append(entry)
        for each in waiting if index else ():
            found = {
                entry.id
                for mark in theirs(each.read)
                for entry in index.get(mark, ())
                if entry.id not in claimed and (overwrite or same_pos(entry, each.read))
            }
            if len(found) == 1:
                each.target, each.overwrite = found.pop(), overwrite
                claimed.add(each.target)

    def ids_with_headword(entry: Entry) -> list[Hashable]:
        return [(source.id, entry.headword) for source in entry.sources if source.id]

    def ids_with_a_word(entry: Entry) -> list[Hashable]:
        words = _words(entry, language)
        return [(s.name, s.id, word) for s in entry.sources if s.id for word in words]

    pair_by(ids_with_headword, ids_with_headword, overwrite=True)
    pair_by(ids_with_a_word, ids_with_a_word, overwrite=True)
    pair_by(lambda entry: [entry.headword], lambda entry: [entry.headword])
    analyse([each.read for each in pairs if not each.target], language)
    pair_by(lambda entry: [entry.key], own_keys)
    pair_by(lambda entry: near_keys(entry, language), own_keys)
    pair_by(lambda entry: [entry.key], lambda entry: near_keys(entry, language))
    _finish(pairs, present, language)
    return pairs


def _words(entry: Entry, language: Language) -> set[str]:
    """What a renamed entry still shares with its old self. An id alone may be a row number."""
    headword = language.fold(entry.headword)
    words = set(headword.split() if language.spaced else headword)
    return words - language.stop_words or words


def same_pos(one: Entry, other: Entry) -> bool:
    return len({pos.replace("PROPN", "NOUN") for pos in (one.pos, other.pos) if pos}) < 2


def _pair_by_id(
    each: Pair,
    present: Mapping[str, Entry],
    successors: Mapping[str, str],
    language: Language,
    lossless: bool,
) -> None:
    read = each.read
    if read.id in successors:
        each.target = successors[read.id]
    elif read.id in present:
        foreign_id = not lossless and any(source.id for source in read.sources)
        if not foreign_id or _words(read, language) & _words(present[read.id], language):
            each.target, each.overwrite = read.id, True


def _finish(pairs: list[Pair], present: Mapping[str, Entry], language: Language) -> None:
    """Give new entries free ids, note what they resemble, and redirect relations."""
    alike = {bare_key(entry.key, language): entry for entry in present.values()}
    ids = {}
    for each in pairs:
        file_id = each.read.id
        if not each.target:
            if like := alike.get(bare_key(each.read.key, language)):
                each.resembles, each.resembled_headword = like.id, like.headword
            while each.read.id in present:
                each.read.id = derived_id("e", each.read.id, each.read.headword)
        ids[file_id] = each.target or each.read.id
    for each in pairs:
        for relation in each.read.relations:
            relation.target = ids.get(relation.target, relation.target)


def record_of(read: Entry) -> str:
    """What a file said of an entry, kept so that the next import can tell what is new."""
    return encode(replace(read, id="", key="", components=[])).decode()


def imported(
    each: Pair,
    present: Entry,
    last_record: str,
    exported: Entry | None,
    *,
    lossless: bool,
    states_status: bool,
) -> Entry:
    """The entry after the import. Only what the file has changed is taken, since its last import
    or since it was `exported` from here, so that importing does not undo edits made meanwhile."""
    if record_of(each.read) == last_record and not exported:
        return present
    if lossless and each.read.id == present.id:
        return each.read

    def applied(read: Entry, to: Entry) -> Entry:
        entry = updated(to, read, overwrite=each.overwrite)
        if each.overwrite and (states_status or read.status != "approved"):
            entry.status = read.status
        return cleaned(entry)

    entry = applied(each.read, present)
    if exported:
        news = choices(exported, applied(each.read, exported), exported)
    elif last_record and each.read.sources:
        news = choices(present, entry, applied(decode(last_record), present))
    else:
        return entry
    return cleaned(resolved(present, entry, present, {choice.name for choice in news}))
