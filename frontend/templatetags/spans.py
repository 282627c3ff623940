"""What the scripts that mark and merge spans are given."""

from typing import Any

from django import template
from django.utils.translation import gettext_lazy as _

from annotation.spans.answers import as_answers, spans_in
from workspace.models import Ability

register = template.Library()

SPAN_TEXT = {
    "span_keys": _(
        "Click words, or move with the arrows and select with Space. A category’s key marks them, "
        "Backspace removes the expression at the cursor, and Enter saves."
    ),
    "needs_category": _("Give the selected words a category first, or press Esc."),
    "select_first": _("Select some words first."),
    "preannotated": _("These marks are only proposals: check them, and look for others."),
    "words": _("The sentence’s words"),
    "categories": _("Categories"),
    "selected": _("selected"),
    "remove": _("Remove"),
    "removed": _("Removed"),
    "other_sense": _("In another sense"),
}


@register.simple_tag(takes_context=True)
def merge_data(context: template.Context) -> dict[str, Any]:
    """The editor starts from the decision, or else from what everyone has marked alike."""
    item, member = context["item"], context["member"]
    seats = [seat for seat in item.seats if seat.label]
    versions = [set(spans_in(seat.answers)) for seat in seats]
    agreed = set.intersection(*versions) if versions else set()
    return {
        "sentence": {name: item.content.data[name] for name in ("words", "spaces", "categories")},
        "versions": [{"name": seat.annotator.name, **seat.answers} for seat in seats],
        "start": (item.decision.answers if item.decision else as_answers(agreed))["spans"],
        "editable": bool(member.can[Ability.CURATE] and item.round_id),
        "language": context["language"].code,
        "direction": context["language"].direction,
        # Under this name unsaved marks outlast a reload, but not a decision.
        "draft": f"merge:{member.pk}:{item.pk}:{item.decision_id}",
        "text": SPAN_TEXT,
    }
