"""Every occurrence of each marked expression, so that those nobody marked stand out."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from annotation.spans.span import Span

MAX_GAP = 5
MARKED, DISPUTED, UNMARKED = "marked", "disputed", "unmarked"


class Read(NamedTuple):
    """A sentence with its decided spans, or else with each annotator's."""

    lemmas: Sequence[str]
    versions: Sequence[Sequence[Span]]


class Occurrence(NamedTuple):
    sentence: int  # a place in the list given
    words: tuple[int, ...]
    state: str
    categories: tuple[str, ...] = ()


@dataclass
class Group:
    """The occurrences that have the same lemmas. `lemmas` has their commonest order."""

    lemmas: tuple[str, ...]
    occurrences: list[Occurrence] = field(default_factory=list)

    def count(self, state: str) -> int:
        return sum(each.state == state for each in self.occurrences)

    @property
    def categories(self) -> list[str]:
        counts = Counter(name for each in self.occurrences for name in each.categories)
        return [name for name, _ in counts.most_common()]

    @property
    def consistent(self) -> bool:
        return self.count(MARKED) == len(self.occurrences) and len(self.categories) == 1


def groups_of(sentences: Sequence[Read]) -> list[Group]:
    """Inconsistent ones come first, and among them those marked most often."""
    found: dict[tuple[str, ...], list[Occurrence]] = defaultdict(list)
    holding: dict[str, set[int]] = defaultdict(set)
    for number, (lemmas, versions) in enumerate(sentences):
        for lemma in lemmas:
            holding[lemma].add(number)
        marks: dict[tuple[int, ...], list[str]] = defaultdict(list)
        for span in (span for spans in versions for span in spans):
            marks[span.words].append(span.category)
        for words, categories in marks.items():
            state = MARKED if len(categories) == len(versions) else DISPUTED
            occurrence = Occurrence(number, words, state, tuple(dict.fromkeys(categories)))
            found[tuple(sorted(lemmas[word] for word in words))].append(occurrence)
    groups = []
    for bag, marked in found.items():
        orders = Counter(tuple(sentences[o.sentence].lemmas[w] for w in o.words) for o in marked)
        used = {(each.sentence, word) for each in marked for word in each.words}
        unmarked = [
            Occurrence(number, words, UNMARKED)
            for number in sorted(set.intersection(*sorted((holding[x] for x in bag), key=len)))
            for words in _nearby(
                [x if (number, n) not in used else "" for n, x in enumerate(sentences[number][0])],
                bag,
            )
        ]
        groups.append(Group(orders.most_common(1)[0][0], [*unmarked, *marked]))
    return sorted(groups, key=lambda g: (g.consistent, -g.count(MARKED), g.lemmas))


def _nearby(lemmas: Sequence[str], bag: Sequence[str]) -> Iterator[tuple[int, ...]]:
    """Sets of words with these lemmas in any order, tightest first, that share no word."""
    options = []
    for start in (n for n, lemma in enumerate(lemmas) if lemma in bag):
        missing, words = list(bag), []
        for word in range(start, min(start + len(bag) + MAX_GAP, len(lemmas))):
            if lemmas[word] in missing:
                missing.remove(lemmas[word])
                words.append(word)
        if not missing:
            options.append(tuple(words))
    taken: set[int] = set()
    for option in sorted(options, key=lambda words: words[-1] - words[0]):
        if taken.isdisjoint(option):
            taken.update(option)
            yield option
