"""English, German and Dutch, from the hidden Markov models that come with HanTa.

HanTa's own `tag_sent` analyses every word afresh each time it occurs. Here each spelling is
analysed once, and the search for the best tags runs over those results.
"""

import re
from collections.abc import Sequence
from functools import lru_cache, partial

from HanTa.HanoverTagger import EMPTY, END, START, UNKNOWN, HanoverTagger

from acquisition.analysis import english
from acquisition.analysis.analyser import Analyser, Layers
from acquisition.analysis.dictionary import keep_case
from acquisition.analysis.shapes import tag_by_shape
from acquisition.languages import Language
from acquisition.readers.tagmaps import tag_maps

# The model's file, its tag map, and a word of each shape that the model is sure to know.
_MODELS = {
    "en": ("morphmodel_en.pgz", "claws5", {"NUM": "12", "other": "thing"}),
    "de": ("morphmodel_ger.pgz", "stts", {"NUM": "12", "other": "Ding"}),
    "nl": ("morphmodel_dutch.pgz", "cgn", {"NUM": "12", "other": "ding"}),
}
_PUNCTUATION = {
    **dict.fromkeys("“”„‘’«»`'\"", '"'),
    **dict.fromkeys("([{", "("),
    **dict.fromkeys(")]}", ")"),
    **dict.fromkeys(".…", "."),
    **{mark: mark for mark in "!?:;"},
}
# Analysis takes time in the square of a word's length, and its ending tells the most.
_LONGEST_ANALYSED = 32
# Paths and tags this much less likely than the best (natural logarithm) are given up.
_BEAM = 7.0
_UNSEEN = -30.0
_DUTCH_AUXILIARIES = {"zijn", "hebben", "worden", "kunnen", "zullen", "moeten", "mogen"}


class Hanta(Analyser):
    title = "HanTa tagger"

    def __init__(self, language: Language) -> None:
        super().__init__(language)
        file, tag_map, self._stand_ins = _MODELS[language.base]
        self._model = HanoverTagger(file)
        self._tag_map = tag_maps()[tag_map]
        by_any_case = partial(self._model.tag_word, cutoff=_BEAM, casesensitive=False)
        self._scored = lru_cache(maxsize=2**18)(by_any_case)
        self._choices = lru_cache(maxsize=2**18)(self._tag_choices)
        self._reading = lru_cache(maxsize=2**18)(self._read)

    def annotate(self, sentences: Sequence[Sequence[str]]) -> Layers:
        lemmas: list[str] = []
        universal: list[str] = []
        native: list[str] = []
        for words in sentences:
            own_lemmas, upos, xpos = map(
                list, zip(*map(self._reading, words, self._best_tags(words)), strict=True)
            )
            if self.language.base == "en":
                english.refine(words, own_lemmas, upos, xpos)
            lemmas += own_lemmas
            universal += upos
            native += xpos
        return {"lemma": lemmas, "upos": universal, "xpos": native}

    def _best_tags(self, words: Sequence[str]) -> list[int]:
        """Viterbi search over pairs of tags. A path is (last tag, the path before it)."""
        transitions = self._model.LP_trans_word
        paths: dict[tuple[int, int], tuple[float, tuple]] = {(EMPTY, START): (0.0, ())}
        floor = -_BEAM
        for place, word in enumerate(words):
            choices = self._choices(word, place == 0)
            longer: dict[tuple[int, int], tuple[float, tuple]] = {}
            best = float("-inf")
            for state, (score, path) in paths.items():
                if score < floor:
                    continue
                following = transitions[state]
                for tag, fit in choices:
                    total = score + fit + following.get(tag, _UNSEEN)
                    key = (state[1], tag)
                    if key not in longer or total > longer[key][0]:
                        longer[key] = (total, (tag, path))
                        if total > best:
                            best = total
            paths, floor = longer, best - _BEAM
        last = max(paths, key=lambda state: paths[state][0] + transitions[state].get(END, _UNSEEN))
        tags, path = [], paths[last][1]
        while path:
            tag, path = path
            tags.append(tag)
        return tags[::-1]

    def _tag_choices(self, word: str, first: bool) -> list[tuple[int, float]]:
        """The tags that a word can have, each with the log probability of the word given it."""
        model, known = self._model, self._as_known(word)
        choices = []
        for name, score in self._scored(known.lower()):
            if (tag := model.tag2int[name]) != UNKNOWN:
                capital = known[0].isupper()
                case = 0 if capital and first else model.LP_case_t[tag][capital]
                choices.append((tag, float(score + case - model.LP_wtag[tag])))
        return choices or self._choices(self._stand_ins["other"], False)

    def _as_known(self, word: str) -> str:
        """The word in a spelling that the model has seen the like of."""
        word = word.replace("’", "'")
        match tag_by_shape(word):
            case "PUNCT" | "SYM" if word != "&":
                return _PUNCTUATION.get(word[0], ",")
            case "NUM":
                return self._stand_ins["NUM"]
            case "X":
                return self._stand_ins["other"]
        return word[-_LONGEST_ANALYSED:]

    def _read(self, word: str, tag: int) -> tuple[str, str, str]:
        """The lemma, universal tag and native tag."""
        native: str = self._model.int2tag[tag]
        shown = re.sub(r"(?<=\w)\((\w+)\)", r"\1", native) if self.language.base == "de" else native
        if by_shape := tag_by_shape(word):
            return word, by_shape, shown
        upos = self._tag_map.get(shown) or "NOUN"
        if upos == "PUNCT":
            upos = "X"
        lemma = self._lemma(word.replace("’", "'"), native, upos)
        if self.language.base == "nl" and upos == "VERB" and lemma in _DUTCH_AUXILIARIES:
            upos = "AUX"
        return lemma, upos, shown

    def _lemma(self, word: str, native: str, upos: str) -> str:
        if self.language.base == "en":
            return english.lemma(word, native, self._stem, self.dictionary)
        if upos in ("PROPN", "X"):
            return word
        found = self._stem(word, native)
        if not self.dictionary.knows(found) and self.dictionary.knows(word):
            return self.dictionary.lemma(word)
        return keep_case(word, found, self.language)

    def _stem(self, word: str, native: str) -> str:
        start, end = word[:-_LONGEST_ANALYSED], word[-_LONGEST_ANALYSED:]
        lemma: str = self._model.analyze(end, pos=native)[0]
        return start + lemma.lower() if start else lemma or word
