"""A campaign's guidelines: Markdown, in versions that never change."""

from django.db import transaction
from django.utils.safestring import SafeString, mark_safe
from django.utils.translation import gettext as _
from markdown_it import MarkdownIt

from annotation.agreement.report import escaped
from annotation.models import Campaign, Guideline
from annotation.rules.schemes import Scheme
from workspace.errors import ConflictError, InputError
from workspace.models import Ability, Member

MAX_CHARACTERS = 200_000
# Raw HTML stays text, and links that would run a script are not made.
_MARKDOWN = MarkdownIt("js-default")


def rendered(markdown: str) -> SafeString:
    tokens = _MARKDOWN.parse(markdown)
    for token in tokens:
        token.attrs.pop("style", None)  # a table's alignment, which the content policy forbids
        if token.level == 0 and token.nesting == 1:
            token.attrs["dir"] = "auto"  # guidelines may mix languages
    return mark_safe(_MARKDOWN.renderer.render(tokens, _MARKDOWN.options, {}))


def checked_text(text: str) -> str:
    if len(text) > MAX_CHARACTERS:
        cause = _("Guidelines can have at most %(limit)s characters.")
        raise InputError(cause % {"limit": f"{MAX_CHARACTERS:,}"}, field="guidelines")
    return text.replace("\r\n", "\n").strip()


def first_draft(scheme: Scheme) -> str:
    labels = [
        f"- **{escaped(label.name)}**"
        + (f": {escaped(label.description)}" * bool(label.description))
        for label in scheme.labels
    ]
    advice = _("Read the examples before you answer. If you cannot tell, skip the item.")
    return "\n\n".join(filter(None, [escaped(scheme.prompt), "\n".join(labels), advice]))


def guideline_current(campaign: Campaign) -> Guideline:
    return campaign.guidelines.get(version=campaign.guideline_version)


@transaction.atomic
def guideline_publish(
    *, by: Member, campaign: Campaign, text: str, based_on: int | None = None
) -> Guideline:
    """`based_on` is the version that was edited, so that a colleague's newer one is not lost."""
    by.require(Ability.CURATE)
    campaign.refresh_from_db(from_queryset=Campaign.objects.select_for_update(no_key=True))
    current, text = guideline_current(campaign), checked_text(text)
    if not text:
        raise InputError(_("The guidelines cannot be empty."), field="text")
    if text == current.text:
        return current
    if based_on not in (None, current.version):
        raise ConflictError(
            _("Someone published version %(version)d while you were writing. Read it first.")
            % {"version": current.version}
        )
    campaign.guideline_version += 1
    campaign.save(update_fields=["guideline_version"])
    return campaign.guidelines.create(
        version=campaign.guideline_version, text=text, created_by=by.user
    )
