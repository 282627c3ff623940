"""Made-up material for the tests of learning, in which the right answers are planted."""

import random
from functools import cache
from itertools import product

from django.core.files.uploadedfile import SimpleUploadedFile

from acquisition.corpus.build import build_index
from acquisition.corpus.tokens import Token, blocks_of
from annotation.learning.encoder import SUGGESTED_ENCODER, load_encoder
from tests.support import unavailable
from workspace.errors import InputError

MODIFIERS = [
    "amber",
    "brass",
    "cedar",
    "delta",
    "ember",
    "flint",
    "grove",
    "haven",
    "ivory",
    "jetty",
    "karma",
    "lotus",
]
HEADS = [
    "oil",
    "salt",
    "gate",
    "lamp",
    "rope",
    "wall",
    "mill",
    "barn",
    "cart",
    "dome",
    "fern",
    "harp",
    "iris",
    "kiln",
    "loom",
    "mast",
]
GOOD_HEADS = {"oil", "salt", "lamp", "harp"}
COMPOUNDS = [f"{modifier} {head}" for modifier, head in product(MODIFIERS, HEADS)]
PATTERN = '[upos="NOUN"] [upos="NOUN"]'


def is_good(expression):
    return expression.split()[-1] in GOOD_HEADS


def tagged(text):
    """Words as form/TAG or form/lemma/TAG."""
    return [Token(p[0], p[-2], p[-1]) for p in (word.split("/") for word in text.split())]


def index_of(sentences, folder, language="en"):
    return build_index(blocks_of(sentences, "text"), folder / "index", language=language)


def conllu(sentences):
    return "".join(
        "".join(
            f"{n}\t{word.word}\t{word.lemma}\t{word.upos}\t_\t_\t_\t_\t_\t_\n"
            for n, word in enumerate(sentence, 1)
        )
        + "\n"
        for sentence in sentences
    )


@cache
def sentences():
    """Every compound, with a frequency that says nothing of whether it is good."""
    dice = random.Random(0)
    made = [
        tagged(
            f"{dice.choice(['we', 'they'])}/PRON {dice.choice(['sold', 'saw', 'kept'])}/VERB "
            f"{'/NOUN '.join(compound.split())}/NOUN {dice.choice(['today', 'here'])}/ADV"
        )
        for compound in COMPOUNDS
        for _ in range(24 if compound.startswith("cedar") else dice.randint(2, 6))
    ]
    made += [tagged("oil/NOUN made/make/VERB from/ADP the/DET cedars/cedar/NOUN")] * 2
    dice.shuffle(made)
    return made


def upload(name, text):
    return SimpleUploadedFile(name, text.encode())


def encoder():
    try:
        return load_encoder(SUGGESTED_ENCODER)
    except InputError as error:
        unavailable(f"needs the encoder {SUGGESTED_ENCODER}: {error}")


def parallel_lines():
    """English and French, where two words become one and adjectives follow their nouns."""
    subjects = {"he": "il", "she": "elle", "Anna": "Anna", "Omar": "Omar"}
    verbs = {"sells": "vend", "paints": "peint", "wants": "veut", "finds": "trouve"}
    things = {"cedar oil": "essence", "boats": "bateaux", "horses": "chevaux"}
    things |= {"red boats": "bateaux rouges", "red horses": "chevaux rouges"}
    things |= {"green horses": "chevaux verts", "green boats": "bateaux verts"}
    pairs = [
        zip(*each, strict=True) for each in product(subjects.items(), verbs.items(), things.items())
    ]
    lines = [[" ".join(side) + "." for side in pair] for pair in pairs]
    return ["\n".join(side) + "\n" for side in zip(*lines, strict=True)]


def keystrokes(typists=("Ada", "Ben", "Cy"), fast="cedar oil"):
    """A log in which everybody hurries inside one expression."""
    dice, rows = random.Random(1), ["typist,key,press"]
    for typist in typists:
        clock = 0
        for number in range(45):
            compound = fast if number % 5 == 0 else dice.choice(COMPOUNDS[48:])
            for word in f"We sold {compound} today.".split():
                clock += (
                    40 if compound == fast and word == fast.split()[1] else dice.randint(200, 700)
                )
                for key in [*word, "space"]:
                    rows.append(f"{typist},{key},{clock}")
                    clock += 30
    return "\n".join(rows) + "\n"


def relation_rows():
    made_of = product(
        ["steel", "wood", "glass", "silk", "stone", "paper"],
        ["door", "cup", "box", "table", "shirt"],
    )
    times = product(
        ["morning", "summer", "evening", "winter", "night", "weekend"],
        ["train", "class", "walk", "meal", "job"],
    )
    rows = [f"{a},{b},material" for a, b in made_of] + [f"{a},{b},time" for a, b in times]
    return "modifier,head,relation\n" + "\n".join(rows) + "\n"


def probe_rows():
    rows = ["sentence,label"]
    for verb in ["reached", "saw", "visited", "passed", "left", "found", "photographed", "avoided"]:
        for who in ("We", "They", "She"):
            rows.append(f"{who} [[{verb} the bank]] of the muddy river by boat,river")
            rows.append(f"{who} [[{verb} the bank]] to ask for a loan of money,money")
    return "\n".join(rows) + "\n"


def make_run(member, run_jobs, min_freq=2):
    from acquisition.services.corpora import corpus_create
    from acquisition.services.runs import run_create

    corpus = corpus_create(by=member, files=[upload("shop.conllu", conllu(sentences()))])
    run_jobs()
    run = run_create(by=member, corpora=[corpus.pk], patterns=[PATTERN], min_freq=min_freq)
    run_jobs()
    run.refresh_from_db()
    return run
