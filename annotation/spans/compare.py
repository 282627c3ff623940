"""Agreement between two files of the same text: their spans, their parses, or both."""

from pathlib import Path
from typing import Any

from annotation.spans.agreement import ParseAgreement, SpanAgreement
from annotation.spans.cupt import Sentence, side_by_side
from workspace.errors import InputError
from workspace.wording import gettext as _


def compare_files(first: Path, second: Path) -> tuple[dict[str, Any], str]:
    """The figures, and the same in words."""
    spans, parse = SpanAgreement(), ParseAgreement()
    for one, other in side_by_side(first, second):
        if one.spans is not None and other.spans is not None:
            spans.add(one.spans, other.spans, one.column("UPOS"))
        _add_parses(parse, one, other)
    if not spans.sentences and not parse.sentences:
        raise InputError(
            _(
                "no sentence is annotated or parsed in both {first} and {second}",
                first=first,
                second=second,
            )
        )
    figures: dict[str, Any] = {}
    lines = []
    if spans.sentences:
        found = figures["spans"] = spans.figures()
        lines += [
            f"Expressions in {spans.sentences:,} sentences that both have read: {spans.both:,} "
            f"marked by both, {spans.first_only:,} only in {first.name}, "
            f"{spans.second_only:,} only in {second.name}",
            _line("F, whole expressions", found["f_span"]),
            _line("F, words", found["f_token"]),
            _line("Kappa, expressions", found["kappa_span"])
            + f"  (over {found['chances']:,} {found['chances_are']})",
            _line("Kappa, categories", found["kappa_category"]),
        ]
    if parse.sentences:
        found = figures["parse"] = parse.figures()
        # Annotators of expressions usually share one parse, which is then not worth a mention.
        if not spans.sentences or found["las"] != 1:
            lines += [
                f"Parses of {parse.sentences:,} sentences: {found['words']:,} words, "
                "without punctuation",
                _line("LAS", found["las"]),
                _line("UAS", found["uas"]),
                _line("Kappa, labels", found["kappa_label"]),
            ]
    return figures, "\n".join(lines)


def _add_parses(parse: ParseAgreement, one: Sentence, other: Sentence) -> None:
    if any(set(sentence.column("HEAD")) <= {"_", "-"} for sentence in (one, other)):
        return
    parse.sentences += 1
    arcs = (zip(s.column("HEAD"), s.column("DEPREL"), strict=True) for s in (one, other))
    for a, b, *tags in zip(*arcs, one.column("UPOS"), other.column("UPOS"), strict=True):
        if "PUNCT" not in tags and not a[1] == b[1] == "punct":
            parse.add(a, b)


def _line(title: str, figure: float | None) -> str:
    return f"  {title:<22}" + ("undefined" if figure is None else f"{figure:.4f}")
