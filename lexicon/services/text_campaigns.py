"""Campaigns on a corpus's text: on the occurrences of entries, or on whole sentences."""

from dataclasses import replace

from django.db import transaction
from django.utils.translation import gettext as _

from annotation.kinds import occurrences, sentences
from annotation.models import Campaign, Selection
from annotation.services.campaigns import Setup, campaign_create
from annotation.services.marked_text import require_sentences
from annotation.services.selections import choice_store
from lexicon.services.occurrence_items import most_senses, occurrences_chosen, with_entry_ids
from lexicon.services.sentence_items import sentences_chosen
from lexicon.services.text_sources import TextSource
from workspace.errors import ConflictError, InputError
from workspace.models import Ability, Job, Member


def text_campaign_create(*, by: Member, setup: Setup, source: TextSource) -> Campaign:
    """`setup.kind` says whether the items are occurrences or sentences."""
    by.require(Ability.CURATE)
    if setup.rule not in (None, "", "unanimous", "majority"):
        raise InputError(_("The rule here is “unanimous” or “majority”."), field="rule")
    if setup.kind == sentences.SENTENCE:
        choice = sentences_chosen(by, source)
        labels, prompt = [sentences.MARKED, sentences.NONE], sentences.PROMPT
    else:
        _require_none_waiting(by)
        source = with_entry_ids(by, source)
        senses = min(most_senses(by, source), occurrences.MAX_SENSES)
        choice = occurrences_chosen(by, source, senses)
        labels, prompt = occurrences.occurrence_labels(senses), occurrences.PROMPT
    setup = replace(setup, labels=labels, prompt=prompt, questions=(), template=None)
    return campaign_create(by=by, setup=setup, source=choice)


def sentences_add(*, by: Member, campaign: Campaign, size: int | None = None) -> Selection:
    """Go on in the campaign's corpus, with the same categories and pre-annotation."""
    by.require(Ability.CURATE)
    require_sentences(campaign)
    with transaction.atomic():
        Campaign.objects.select_for_update(no_key=True).get(pk=campaign.pk)
        selections = list(campaign.selections.filter(method=sentences.SENTENCE))
        source = TextSource(**selections[-1].details["source"])
        source.first, source.size = selections[-1].details["last"] + 1, size
        return choice_store(by=by, campaign=campaign, choice=sentences_chosen(by, source))


def occurrences_add(*, by: Member, campaign: Campaign, source: TextSource) -> Selection:
    """A further sample, from any corpus. Only as many senses are offered as there are labels."""
    by.require(Ability.CURATE)
    if campaign.kind != occurrences.OCCURRENCE:
        raise InputError(_("This campaign is not on occurrences."))
    senses = sum(name.startswith(occurrences.SENSE) for name in campaign.scheme.names)
    count = campaign.selections.count()
    choice = occurrences_chosen(by, with_entry_ids(by, source), senses)
    with transaction.atomic():
        Campaign.objects.select_for_update(no_key=True).get(pk=campaign.pk)
        _require_none_waiting(by, just_added=campaign.selections.count() != count)
        return choice_store(by=by, campaign=campaign, choice=choice)


def _require_none_waiting(by: Member, just_added: bool = False) -> None:
    """Occurrences that are not stored yet could not be left out of another sample."""
    added = Selection.objects.filter(campaign__project=by.project, method=occurrences.OCCURRENCE)
    if just_added or added.filter(job__state__in=Job.UNFINISHED).exists():
        raise ConflictError(_("Other occurrences are being added. Try again afterwards."))
