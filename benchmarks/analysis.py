"""Accuracy and speed of raw-text analysis.

python benchmarks/analysis.py accuracy en TEST.conllu [--analyser NAME]
python benchmarks/analysis.py accuracy pt TEST.conllu --train TRAIN.conllu [--parser]
python benchmarks/analysis.py speed BOOK.txt [--spacy en_core_web_sm]
"""

import argparse
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).parent.parent
sys.path.insert(0, str(ROOT))

# The same job with spaCy: tag and lemmatise, match noun terms, count them and write them by rank.
SPACY_TERMS = """
import sys, spacy
from collections import Counter
from spacy.matcher import Matcher
nlp = spacy.load(sys.argv[1], exclude=["parser", "ner"])
matcher = Matcher(nlp.vocab)
matcher.add("term", [[{"POS": {"IN": ["ADJ", "NOUN"]}, "OP": "{1,3}"}, {"POS": "NOUN"}]])
text = open(sys.argv[2], encoding="utf-8").read()
counts = Counter()
paragraphs = (" ".join(paragraph.split()) for paragraph in text.split("\\n\\n"))
for doc in nlp.pipe(paragraphs, batch_size=32):
    counts.update(doc[start:end].lemma_.lower() for _, start, end in matcher(doc))
with open(sys.argv[3], "w", encoding="utf-8") as output:
    output.writelines(f"{term}\\t{count}\\n" for term, count in counts.most_common())
"""


def accuracy(args: argparse.Namespace) -> None:
    from acquisition.analysis import load_analyser
    from acquisition.analysis.trained import Trained
    from acquisition.analysis.training import fit, score, tagged_sentences
    from acquisition.languages import get_language
    from acquisition.readers import ReadOptions, read_corpus

    language, start = get_language(args.language), time.perf_counter()
    if args.train:
        training = tagged_sentences(read_corpus(args.train, ReadOptions()))
        analyser = Trained(fit(training, language, parses=args.parser))
        words = sum(len(sentence["word"]) for sentence in training)
        print(f"trained on {words:,} words in {time.perf_counter() - start:.0f} s")
    else:
        analyser = load_analyser(args.analyser, language)
    scores = score(analyser, tagged_sentences(read_corpus([args.test], ReadOptions())))
    print(f"{scores.pop('words'):,} words:", *(f"{k} {v:.1%}" for k, v in scores.items()))


def speed(args: argparse.Namespace) -> None:
    with tempfile.TemporaryDirectory() as folder:
        text, output = str(args.text.resolve()), str(Path(folder, "terms.tsv"))
        extract = ["extract", text, "--language", "en", "--preset", "noun-terms", "-o", output]
        commands = {
            "phrasewright": ["-m", "phrasewright", *extract],
            "spaCy": ["-c", SPACY_TERMS, args.spacy, text, output],
        }
        seconds = {}
        for name, command in commands.items():
            start = time.perf_counter()
            subprocess.run([sys.executable, *command], check=True, cwd=ROOT)
            seconds[name] = time.perf_counter() - start
            print(f"{name}: {seconds[name]:.1f} s")
    print(f"{seconds['spaCy'] / seconds['phrasewright']:.1f} times as fast")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    modes = parser.add_subparsers(required=True)
    scored = modes.add_parser("accuracy")
    scored.add_argument("language")
    scored.add_argument("test", type=Path)
    scored.add_argument("--analyser")
    scored.add_argument("--train", type=Path, nargs="+")
    scored.add_argument("--parser", action="store_true")
    scored.set_defaults(run=accuracy)
    timed = modes.add_parser("speed")
    timed.add_argument("text", type=Path)
    timed.add_argument("--spacy", default="en_core_web_sm", help="the model's name or folder")
    timed.set_defaults(run=speed)
    args = parser.parse_args()
    args.run(args)


if __name__ == "__main__":
    main()
