"""Training a tagger on a corpus."""

from operator import attrgetter

from django.utils.translation import gettext as _

from acquisition.languages import get_language
from acquisition.models import Tagger
from acquisition.readers import read_files
from acquisition.services.reading import read_options
from workspace.errors import ConflictError
from workspace.jobs.kinds import job_kind
from workspace.jobs.outputs import discarding
from workspace.models import Job
from workspace.progress import Progress


@job_kind("tagger_training", clean_up=discarding(Tagger, "tagger", attrgetter("file")))
def tagger_training(job: Job, progress: Progress) -> dict[str, int]:
    from acquisition.analysis.training import train  # the web process never trains

    tagger = Tagger.objects.select_related("project", "corpus").get(pk=job.arguments["tagger"])
    if tagger.corpus is None:
        raise ConflictError(_("The corpus to learn from has been deleted."))
    tagger.file.parent.mkdir(exist_ok=True)
    blocks = read_files(tagger.corpus.files, read_options(tagger.corpus))
    language = get_language(tagger.language)
    scores = train(blocks, language, tagger.file, parses=tagger.parses, progress=progress)
    Tagger.objects.filter(pk=tagger.pk).update(ready=True, scores=scores)
    return {"tagger": tagger.pk}
