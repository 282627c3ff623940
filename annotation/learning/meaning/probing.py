"""One classifier for questions about words in a sentence: literal here? a light verb? and so on."""

import json
from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from annotation.learning.encoder import Encoder, load_encoder, unit
from annotation.learning.interface import Findings, Materials, Subject, Suggestion
from annotation.learning.meaning import classifier
from annotation.learning.meaning.classifier import Classifier
from annotation.learning.meaning.examples import Example, example_of, read_examples
from workspace.errors import InputError
from workspace.progress import Progress, stage, unreported
from workspace.wording import gettext as _
from workspace.wording import gettext_noop

STRENGTH = 1.0
SHOWN_READINGS = 3

Describe = Callable[[Encoder, Sequence[Example], Progress], np.ndarray]


def describe(
    encoder: Encoder, examples: Sequence[Example], progress: Progress = unreported
) -> np.ndarray:
    """The target's first and last words in context, how context moves it, and any statement."""
    spans = [[each.target[:1], each.target[-1:], each.target] for each in examples]
    found = unit(encoder.spans([each.words for each in examples], spans, progress))
    first, last, whole = found.transpose(1, 0, 2)
    alone = encoder.texts([each.phrase for each in examples])
    statements = encoder.texts([each.statement for each in examples])
    stated = statements.any(axis=1, keepdims=True)
    # The words that only the statement has carry its claim.
    claims = encoder.texts([_claim(each) for each in examples])
    cosines = [(a * b).sum(axis=1) for a, b in [(whole, alone), (first, last), (alone, statements)]]
    cosines += [(each * claims).sum(axis=1) for each in (first, last, alone)]
    parts = [first, last, whole - alone, (statements - alone) * stated, 4 * np.transpose(cosines)]
    return np.hstack(parts)


def _claim(example: Example) -> str:
    own = example.phrase.casefold().split()
    return " ".join(word for word in example.statement.split() if word.casefold() not in own)


def learn(
    materials: Materials,
    folder: Path,
    progress: Progress,
    describe: Describe,
    strength: float,
    groupings: Callable[[Sequence[Example]], dict[str, list[list[Any]]]],
) -> tuple[list[Example], dict[str, Any]]:
    """Train on the file `examples`; test on each of the `groupings` and on any file `test`."""
    encoder, file = materials.encoder, materials.files["examples"]
    if encoder is None:
        raise InputError(_("This needs an encoder."), field="encoder")
    examples = read_examples(file, materials.language)
    labels = classifier.one_spelling([each.label for each in examples])
    classifier.check_labels(labels.tolist(), file.name)
    test = materials.files.get("test")
    unseen = read_examples(test, materials.language) if test else []
    inputs = describe(encoder, examples, stage(progress, 0, 0.6))
    model = classifier.train(inputs, labels, strength, encoder.name)
    model.save(folder)
    scores = []
    if unseen:
        truth = classifier.one_spelling([each.label for each in unseen], model.labels)
        guesses = model.predict(describe(encoder, unseen, stage(progress, 0.6, 0.8)))
        usual = np.full(len(truth), classifier.commonest(labels))
        scores.append(classifier.score(gettext_noop("test file"), truth, guesses, usual))
    for name, values in groupings(examples).items():
        progress(0.9)
        folds = list(classifier.splits(*values))
        scores += filter(None, [classifier.cross_validate(name, inputs, labels, folds, strength)])
    return examples, {
        "encoder": encoder.name,
        "examples": len(examples),
        "labels": Counter(labels.tolist()).most_common(),
        "scores": scores,
        "beats_majority": bool(scores) and scores[0]["accuracy"] > scores[0]["majority_accuracy"],
    }


def study(materials: Materials, folder: Path, progress: Progress) -> Findings:
    def groupings(examples: Sequence[Example]) -> dict[str, list[list[Any]]]:
        first_words = [each.words[each.target[0]].casefold() for each in examples]
        return {gettext_noop("unseen first words"): [first_words]}

    examples, report = learn(materials, folder, progress, describe, STRENGTH, groupings)
    report["needs_statement"] = 2 * sum(bool(each.statement) for each in examples) > len(examples)
    report["one_word"] = all(len(each.target) == 1 for each in examples)
    report["question"] = materials.options.get("question", "")
    (folder / "report.json").write_text(json.dumps(report))
    return Findings(report)


def answers(folder: Path, examples: Sequence[Example]) -> list[tuple[str, float]]:
    """The likeliest label of each example, and its probability."""
    model = Classifier.load(folder)
    chances = model.probabilities(describe(load_encoder(model.encoder), examples))
    return [(model.labels[row.argmax()], round(float(row.max()), 4)) for row in chances]


def suggest(folder: Path, subject: Subject) -> list[Suggestion]:
    report = json.loads((folder / "report.json").read_text())
    if report["needs_statement"]:
        return []
    asked = []
    for passage in subject.examples[:SHOWN_READINGS]:
        whole = example_of(passage)
        targets = [[at] for at in whole.target] if report["one_word"] else [whole.target]
        asked += [(passage, whole._replace(target=each)) for each in targets if each]
    found = answers(folder, [example for _, example in asked]) if asked else []
    question = report["question"]
    return [
        Suggestion("reading", f"{each.phrase}: {label}", chance, note=question, examples=[passage])
        for (passage, each), (label, chance) in zip(asked, found, strict=True)
    ]
