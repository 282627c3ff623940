"""Training and deleting a project's taggers."""

from django.db import transaction
from django.utils.translation import gettext as _

from acquisition.analysis.parser import require_udpipe
from acquisition.models import Corpus, Tagger
from acquisition.tasks.taggers import tagger_training
from workspace.errors import InputError
from workspace.jobs.outputs import output_delete
from workspace.jobs.services import job_start
from workspace.models import Ability, Member
from workspace.validation import save_valid


@transaction.atomic
def tagger_train(*, by: Member, corpus: int, name: str = "", parses: bool = False) -> Tagger:
    by.require(Ability.CURATE)
    source = Corpus.objects.filter(project=by.project, ready=True, pk=corpus).first()
    if source is None:
        raise InputError(_("The project has no such corpus."), field="corpus")
    if "upos" not in source.layers:
        raise InputError(_("This corpus has no universal tags to learn from."), field="corpus")
    if parses:
        if "deprel" not in source.layers:
            raise InputError(_("This corpus has no dependencies to learn from."), field="parses")
        require_udpipe()
    tagger = Tagger(
        project=by.project,
        name=name.strip() or source.name,
        language=source.language,
        corpus=source,
        parses=parses,
    )
    save_valid(tagger, "name")
    tagger_queue(by=by, tagger=tagger)
    return tagger


def tagger_queue(*, by: Member, tagger: Tagger) -> None:
    tagger.job = job_start(
        tagger_training,
        project=by.project,
        title=_("Training %(name)s") % {"name": tagger.name},
        user=by.user,
        arguments={"tagger": tagger.pk},
    )
    tagger.save(update_fields=["job"])


def tagger_delete(*, by: Member, tagger: Tagger) -> None:
    """Corpora that it has tagged keep their tags."""
    by.require(Ability.CURATE)
    output_delete(tagger, tagger.file)
