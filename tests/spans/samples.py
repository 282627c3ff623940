"""Small annotated texts, written compactly."""

from acquisition.corpus.build import build_index
from acquisition.corpus.tokens import Token, blocks_of
from annotation.spans.cupt import HEADER


def tokens(sentence):
    """From "took/take/VERB/0/root the//DET/3/det ...": any trailing parts may be left out."""
    found = []
    for item in sentence.split():
        word, lemma, upos, head, deprel = [*item.split("/"), "", "", "", ""][:5]
        head = int(head) if head else None
        found.append(Token(word, lemma or word, upos or None, deprel=deprel or None, head=head))
    return found


def indexed(folder, *sentences, language="en"):
    return build_index(blocks_of(map(tokens, sentences), "sample"), folder, language=language)


def cupt(*sentences):
    """Each sentence is (words as for `tokens`, its column as "* 1:VID 1")."""
    lines = [HEADER]
    for words, column in sentences:
        cells = column.split() or ["*"] * len(words.split())
        for number, (each, cell) in enumerate(zip(tokens(words), cells, strict=True), 1):
            head = "_" if each.head is None else each.head
            row = [number, each.word, each.lemma, each.upos or "_", "_", "_", head]
            lines.append("\t".join(map(str, [*row, each.deprel or "_", "_", "_", cell])))
        lines.append("")
    return "\n".join(lines) + "\n"


def saved(path, *sentences):
    path.write_text(cupt(*sentences), "utf-8")
    return path


def light_verbs(nouns, things):
    """Sentences in which "make" is light with any of the nouns, and "see" never is."""
    frame = "They/they/PRON/2/nsubj {}//VERB/0/root a//DET/4/det {}//NOUN/2/obj .//PUNCT/2/punct"
    for noun, thing in zip(nouns, things, strict=True):
        yield frame.format("make", noun), "* 1:LVC.full * 1 *"
        yield frame.format("see", thing), ""
