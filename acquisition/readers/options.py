"""What a user can say about how files are read, and what the readers say back."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from acquisition.languages import get_language
from workspace.errors import InputError
from workspace.wording import gettext as _

MAX_NOTED_FILES = 10


@dataclass(frozen=True)
class ReadOptions:
    language: str | None = None
    # The block columns that will be used, so that a reader may skip the rest. None asks for all.
    columns: frozenset[str] | None = None
    format: str | None = None  # a key of FORMATS; None recognises each file by its content
    vertical_columns: Sequence[str] = ()  # of VERTICAL_ROLES; empty guesses them
    tag_map: str | None = None  # a built-in map; None takes the one that fits
    tags: Mapping[str, str] = field(default_factory=dict)  # the user's own, over the tag map
    text_column: str | None = None
    analyser: str | None = None  # see `acquisition.analysis.load_analyser`
    keep_other_languages: bool = False
    drop_duplicates: bool = False

    @property
    def code_page(self) -> str | None:
        return get_language(self.language).code_page


@dataclass
class VerticalPreview:
    roles: list[str]
    rows: list[list[str]]


@dataclass
class ReadReport:
    """What was understood. It is complete once the last block has been taken."""

    files: list[tuple[str, str]] = field(default_factory=list)  # name and key of FORMATS
    left_out: list[InputError] = field(default_factory=list)
    language: str | None = None  # of raw text: as given, or else as recognised
    analyser: str | None = None
    tag_map: str | None = None
    tag_counts: Counter[str] = field(default_factory=Counter)  # of tags that are not universal
    tag_mapping: dict[str, str | None] = field(default_factory=dict)
    vertical: VerticalPreview | None = None
    other_languages: Counter[str] = field(default_factory=Counter)  # sentences, by language name
    other_language_samples: list[tuple[str, str]] = field(default_factory=list)  # document, text
    duplicates: int = 0

    @property
    def unmapped_tags(self) -> list[str]:
        return [tag for tag, _ in self.tag_counts.most_common() if not self.tag_mapping[tag]]

    def notes(self) -> list[str]:
        """What someone who sees only the results should still be told."""
        notes = [_("Left out {error}", error=error) for error in self.left_out[:MAX_NOTED_FILES]]
        if len(self.left_out) > MAX_NOTED_FILES:
            notes.append(
                _("Left out {count:,} more files.", count=len(self.left_out) - MAX_NOTED_FILES)
            )
        if tags := self.unmapped_tags:
            listed = " ".join(tags[:20]) + (" …" if len(tags) > 20 else "")
            notes.append(
                _(
                    "These tags have no universal tag, so presets miss their words: {listed}",
                    listed=listed,
                )
            )
        if self.other_languages:
            counts = ", ".join(f"{n:,} {name}" for name, n in self.other_languages.most_common())
            notes.append(_("Left out sentences in another language: {counts}.", counts=counts))
        if self.duplicates:
            notes.append(
                _("Left out duplicate sentences: {duplicates:,}.", duplicates=self.duplicates)
            )
        return notes
