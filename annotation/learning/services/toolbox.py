"""Switching research tools on, and choosing a project's encoder."""

from collections.abc import Collection
from typing import TYPE_CHECKING

from django.db import transaction
from django.utils.translation import gettext as _

from annotation.learning.catalogue import TOOLS
from annotation.learning.encoder import TRUSTED_ENCODERS, load_encoder, require_installed
from annotation.learning.models import Toolbox
from annotation.learning.tasks import encoder_fetching
from workspace.errors import ConflictError, InputError
from workspace.jobs.services import job_start
from workspace.models import Ability, Member, Project
from workspace.validation import save_valid

if TYPE_CHECKING:
    from annotation.learning.encoder import Encoder


def toolbox_of(project: Project) -> Toolbox:
    return Toolbox.objects.filter(project=project).first() or Toolbox(project=project)


def require_tool(project: Project, tool: str) -> Toolbox:
    toolbox = toolbox_of(project) if tool else Toolbox(project=project)
    if tool and tool not in toolbox.tools:
        raise ConflictError(
            _("This needs the research tool “%(tool)s”, which a manager can switch on.")
            % {"tool": tool}
        )
    return toolbox


def encoder_required(project: Project) -> str:
    """The name of the project's encoder."""
    if not (name := toolbox_of(project).encoder):
        raise ConflictError(
            _("This needs an encoder, which a manager can choose under Research tools.")
        )
    return name


def encoder_of(project: Project) -> "Encoder | None":
    name = toolbox_of(project).encoder
    return load_encoder(name) if name else None


@transaction.atomic
def toolbox_update(
    *, by: Member, tools: Collection[str] | None = None, encoder: str | None = None
) -> Toolbox:
    """A new encoder is fetched by a job, and becomes the project's once it is known to work."""
    by.require(Ability.MANAGE)
    toolbox, _new = Toolbox.objects.select_for_update().get_or_create(project=by.project)
    if tools is not None:
        toolbox.tools = [tool for tool in TOOLS if tool in tools]
    if encoder == "":
        toolbox.encoder, toolbox.job = "", None
    elif encoder is not None and encoder != toolbox.encoder:
        if encoder not in TRUSTED_ENCODERS and not by.user.is_superuser:
            raise InputError(
                _("Only the site’s administrator can choose another encoder than %(name)s.")
                % {"name": ", ".join(TRUSTED_ENCODERS)},
                field="encoder",
            )
        require_installed()
        toolbox.job = job_start(
            encoder_fetching,
            project=by.project,
            title=_("Fetching the encoder"),
            user=by.user,
            arguments={"encoder": encoder},
        )
    save_valid(toolbox)
    return toolbox
