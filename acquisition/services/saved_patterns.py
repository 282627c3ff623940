"""A project's own patterns."""

from acquisition.models import SavedPattern
from acquisition.patterns.notations import parse_patterns
from workspace.models import Ability, Member
from workspace.validation import save_valid


def pattern_save(*, by: Member, name: str, text: str) -> SavedPattern:
    """Save patterns under a name, replacing those that had it."""
    by.require(Ability.CURATE)
    parse_patterns(text, "patterns")
    saved = by.project.saved_patterns.filter(name=name.strip()).first()
    saved = saved or SavedPattern(project=by.project, name=name.strip())
    saved.text = text.strip()
    save_valid(saved, "name", "text")
    return saved


def pattern_delete(*, by: Member, saved: SavedPattern) -> None:
    by.require(Ability.CURATE)
    saved.delete()
