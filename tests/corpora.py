"""Small corpora for tests of the extraction core."""

import random

from acquisition.corpus.build import build_index
from acquisition.corpus.tokens import Token, blocks_of
from acquisition.extraction.plan import plan_run
from acquisition.extraction.run import extract
from acquisition.extraction.spec import RunSpec


def sentence(text):
    """Words written as form, form/UPOS, form/lemma/UPOS or form/lemma/UPOS/head/deprel."""
    tokens = []
    for word in text.split():
        form, *rest = word.split("/")
        given = rest if len(rest) > 1 else [form, *rest]
        lemma, upos, head, deprel = [*given, None, None, None][:4]
        tokens.append(Token(form, lemma, upos, head=head and int(head), deprel=deprel))
    return tokens


def index_of(folder, sentences, **options):
    sentences = [sentence(each) if isinstance(each, str) else each for each in sentences]
    return build_index(blocks_of(sentences, "text"), folder, **options)


def random_sentences(seed, count=60, lemmas="abcdeAB", longest=9):
    rng = random.Random(seed)
    sentences = []
    for _ in range(count):
        length = rng.randint(1, longest)
        sentences.append(
            [
                Token(
                    (lemma := rng.choice(lemmas)) + rng.choice(["", "", "s"]),
                    lemma,
                    rng.choice("NNVP"),
                    head=rng.choice([h for h in range(length + 1) if h != number]),
                    deprel=rng.choice(["obj", "obl", "obl:tmod"]),
                )
                for number in range(1, length + 1)
            ]
        )
    return sentences


def run(corpora, reference=None, **settings):
    corpora = corpora if isinstance(corpora, list) else [corpora]
    return extract(plan_run(RunSpec.from_json(settings), corpora, reference))


def column(frame, name="freq"):
    return dict(frame.select("expression", name).iter_rows())
