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


STORY = [
    "She/she/PRON took/take/VERB the//DET old//ADJ hat//NOUN off//ADP .//PUNCT",
    "The/the/DET plane//NOUN took/take/VERB off//ADP from//ADP the//DET runway//NOUN",
    "They/they/PRON made/make/VERB a//DET decision//NOUN and//CCONJ gave/give/VERB up//ADP",
    "We/we/PRON never//ADV give//VERB up//ADP <b>//X",
    "Nothing/nothing/PRON here//ADV",
]


def uploaded(team, run_jobs, text, name="story.cupt"):
    """A ready corpus of the team's."""
    from django.core.files.uploadedfile import SimpleUploadedFile

    from acquisition.services.corpora import corpus_create

    corpus = corpus_create(by=team.manager, files=[SimpleUploadedFile(name, text.encode())])
    run_jobs()
    corpus.refresh_from_db()
    return corpus


def story_corpus(team, run_jobs):
    blank = cupt(*((words, "_ " * len(words.split())) for words in STORY))
    return uploaded(team, run_jobs, blank.replace("\n1\tShe", "\n# note = kept\n1\tShe"))


def small_lexicon(team):
    """The rows of "take off", which has two senses, and of "give up", which has one."""
    from lexicon.entries.shape import Entry, Sense
    from lexicon.services.entries import entries_add

    senses = [Sense(definition="remove clothes"), Sense(definition="leave the runway")]
    documents = [
        Entry(headword="take off", senses=senses),
        Entry(headword="give up", senses=[Sense(definition="stop trying")], subtype="VPC.full"),
    ]
    return entries_add(by=team.manager, documents=documents)
