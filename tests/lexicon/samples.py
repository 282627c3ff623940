"""Lexicons for tests."""

import re

from lexicon.entries import shape as s
from lexicon.entries.validation import cleaned
from lexicon.formats.writing import Lexicon, write

AWKWARD = 'παιδική χαρά حقوق الإنسان 人权 🙂 <&"> ]]> a|b \\'
LEG, TEASE, BARE, RIGHTS, HOMOGRAPH = (f"e{n:012x}" for n in range(1, 6))
HEADER = s.Header(
    title=f"Idioms {AWKWARD}",
    language="en",
    licence="CC BY 4.0",
    authors=["Zoë <Z>", "李"],
    release="1.0",
    date="2026-03-01",
    typology={"verbal": ["VID"]},
    fields=[s.Field(name="origin"), s.Field(name="status", choices=["old", "new"])],
    agreement=[s.Agreement(campaign="First", items=10, fleiss_kappa=0.5, krippendorff_alpha=0.52)],
)


def full_entry():
    """An entry with every field filled."""
    joke = s.Sense(
        id="s0000000000a1",
        definition=f"to tease {AWKWARD}",
        domain="humour & <play>",
        register="informal",
        polarity="neutral",
        paraphrases=["tease", "kid"],
        translations=[
            s.Translation(language="el", text="δουλεύω κάποιον", source="a <dictionary>"),
            s.Translation(language="ar", text="يمازح", status="admitted"),
            s.Translation(language="zh-Hans", text="开玩笑", status="deprecated"),
        ],
        frame=[
            s.Role(name="agent", category="NP", semantic_class="human"),
            s.Role(name="topic", category="PP", preposition="about", optional=True),
        ],
        links=[s.Link(wordnet="oewn:2025", synset="oewn-00853958-v", ili="i25939")],
        count=4,
        fields={"checked": "twice"},
        source_id="leg-1",
    )
    return s.Entry(
        id=LEG,
        headword="pull someone's leg",
        pos="VERB",
        type="verbal",
        subtype="VID",
        senses=[joke, s.Sense(id="s0000000000a2", definition="=1+1 to deceive")],
        examples=[
            s.Example(
                text=f"🙂 She pulled my leg {AWKWARD}.",
                spans=[(6, 12), (16, 19)],
                source='web, "doc" 3',
                sense=joke.id,
            )
        ],
        suggested_examples=[s.Example(text="Stop pulling his leg.", spans=[(5, 12), (17, 20)])],
        components=[
            s.Component(form="pull", lemma="pull", pos="VERB", inflects=True),
            s.Component(form="someone's", slot=True),
            s.Component(form="leg", lemma="leg", pos="NOUN"),
        ],
        variants=[s.Variant(form="pulled … leg", count=7), s.Variant(form="pull legs", count=1)],
        flexibility=s.Flexibility(gap=2),
        frequencies=[s.Frequency(corpus="web <1>", count=8)],
        relations=[s.Relation(type="synonym", target=TEASE)],
        fields={"origin": AWKWARD, "status": "old"},
        note="A note\nof two lines",
        key="pull leg",
        aliases=["pull the leg"],
        merged_ids=["e0000000000ff"],
        sources=[s.Source(name="idioms", id="17")],
        admissions=[
            s.Admission(
                campaign="First", item=3, label="mwe", run="Verbs", votes={"mwe": 2},
                answers={"type": ["verbal"]},
            )
        ],
    )  # fmt: skip


def entries():
    """In alphabetical order, with homographs and a relation that leads nowhere."""
    lost = s.Relation(type="related", target="e00000000dead")
    rights = s.Sense(id="s0000000000b1", definition="basic rights")
    made = [
        s.Entry(id=RIGHTS, headword="human rights", pos="NOUN", senses=[rights]),
        s.Entry(id=HOMOGRAPH, headword="human rights", pos="NOUN", status="draft"),
        full_entry(),
        s.Entry(id=TEASE, headword="wind up", pos="VERB", relations=[lost]),
        s.Entry(id=BARE, headword=AWKWARD, examples=[s.Example(text="bell\x07 and nul\x00 here")]),
    ]
    return [cleaned(entry) for entry in made]


def written(format_name, made=None):
    made = entries() if made is None else made
    return b"".join(write(Lexicon(HEADER, lambda: made), format_name))


def saved(tmp_path, format_name, made=None):
    path = tmp_path / f"lexicon.{format_name}"
    path.write_bytes(written(format_name, made))
    return path


def evidence(words, forms, sentences=()):
    """Evidence for "take/VERB off/ADP", from counts by form and sentences with [marked] words."""
    components = [dict(zip(("lemma", "upos"), w.split("/"), strict=True)) for w in words.split()]
    examples = []
    for number, marked in enumerate(sentences):
        found = enumerate(re.finditer(r"\[.*?\]", marked))
        spans = [[each.start() - 2 * n, each.end() - 2 * n - 2] for n, each in found]
        text = re.sub(r"[][]", "", marked)
        place = {"corpus": "web", "document": "d1", "sentence": number, "words": []}
        examples.append({"text": text, "spans": spans, **place})
    return {
        "expression": " ".join(each["lemma"] for each in components).lower(),
        "form": next(iter(forms)),
        "pos": " ".join(each["upos"] for each in components),
        "freq": sum(forms.values()),
        "components": components,
        "variants": [
            {
                "form": form,
                "count": count,
                "words": form.replace("… ", "").split(),
                "gap": form.count("…"),
                "order": list(range(len(components))),
            }
            for form, count in forms.items()
        ],
        "corpora": {"web": sum(forms.values())},
        "examples": examples,
        "longer": [],
        "shorter": [],
    }
