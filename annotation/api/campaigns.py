"""Campaigns and their settings: items, rounds and guidelines."""

from pathlib import PurePath
from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.api import answers, requests
from annotation.api.requests import part
from annotation.models import Campaign, Selection
from annotation.rules.templates import TEMPLATES
from annotation.services import campaigns, guidelines, imports, rounds
from annotation.services.access import campaign_access, campaigns_visible
from annotation.services.campaigns import Setup
from annotation.services.precision import selections_with_precision
from annotation.services.sources import Source
from workspace.access import access_project
from workspace.api.base import Endpoint, StartedSerializer, started
from workspace.models import Ability

ADDED = {201: answers.AddedSerializer, 202: StartedSerializer}


def whole_list(results: Any) -> Response:
    return Response({"results": results, "next": None})


class CreatingEndpoint(Endpoint):
    serializer_class = answers.CampaignSerializer

    def created(self, campaign: Campaign) -> Response:
        job = campaign.selections.get().job
        return started(campaign.pk, job) if job else self.answer(campaign, 201)


def added(selection: Selection) -> Response:
    if selection.job:
        return started(selection.pk, selection.job)
    return Response(answers.AddedSerializer(selection).data, 201)


class Campaigns(CreatingEndpoint):
    @extend_schema(responses=answers.CampaignSerializer(many=True))
    def get(self, request: Request, project_id: int) -> Response:
        """The project's campaigns; for an annotator, those they are in."""
        member = access_project(self.user, project_id)
        return self.page(campaigns_visible(member).prefetch_related("annotators"))

    @extend_schema(
        request=requests.NewCampaignSerializer,
        responses={201: answers.CampaignSerializer, 202: StartedSerializer},
    )
    def post(self, request: Request, project_id: int) -> Response:
        """Start a campaign. Up to 5,000 items are ready at once; a job adds more."""
        by = access_project(self.user, project_id, Ability.CURATE)
        body = self.body(requests.NewCampaignSerializer)
        setup, source = Setup(**part(body, Setup)), Source(**part(body, Source))
        return self.created(campaigns.campaign_create(by=by, setup=setup, source=source))


class Import(CreatingEndpoint):
    @extend_schema(
        request={"multipart/form-data": requests.ImportSerializer},
        responses={
            200: answers.ImportPreviewSerializer,
            201: answers.CampaignSerializer,
            202: StartedSerializer,
        },
    )
    def post(self, request: Request, project_id: int) -> Response:
        """Make a campaign from a wide or long table of existing judgements."""
        by = access_project(self.user, project_id, Ability.CURATE)
        body = self.body(requests.ImportSerializer)
        table = imports.table_read(
            by=by, file=body["file"], header=body.get("header"), columns=body.get("columns", ())
        )
        if body.get("preview"):
            return Response(imports.import_preview(by=by, table=table))
        body.setdefault("name", PurePath(body["file"].name).stem)
        campaign = imports.judgements_import(
            by=by,
            table=table,
            setup=Setup(**part(body, Setup)),
            admitting=body.get("admitting"),
            members=body.get("members"),
        )
        return self.created(campaign)


class Templates(Endpoint):
    serializer_class = answers.TemplateSerializer

    @extend_schema(responses=answers.TemplateSerializer(many=True))
    def get(self, request: Request) -> Response:
        """The ready-made schemes."""
        return whole_list(
            [
                {"name": name, "title": title, "rule": rule, "scheme": scheme.to_data()}
                for name, (title, scheme, rule) in TEMPLATES.items()
            ]
        )


class OneCampaign(Endpoint):
    serializer_class = answers.CampaignSerializer

    def get(self, request: Request, campaign_id: int) -> Response:
        """A campaign's scheme and settings."""
        return self.answer(campaign_access(self.user, campaign_id)[1])

    @extend_schema(request=requests.CampaignChangeSerializer)
    def patch(self, request: Request, campaign_id: int) -> Response:
        """Change a campaign's name, annotators or order. Its scheme and rule stay."""
        by, campaign = campaign_access(self.user, campaign_id, Ability.CURATE)
        changes = self.body(requests.CampaignChangeSerializer)
        campaigns.campaign_update(by=by, campaign=campaign, **changes)
        return self.answer(campaign)

    def delete(self, request: Request, campaign_id: int) -> Response:
        """Delete the campaign with its judgements and decisions. Its entries stay."""
        by, campaign = campaign_access(self.user, campaign_id)
        campaigns.campaign_delete(by=by, campaign=campaign)
        return Response(status=204)


class Selections(Endpoint):
    serializer_class = answers.SelectionSerializer

    @extend_schema(responses=answers.SelectionSerializer(many=True))
    def get(self, request: Request, campaign_id: int) -> Response:
        """How the items were chosen, with the precision that the decisions give each list."""
        by, campaign = campaign_access(self.user, campaign_id)
        return whole_list(selections_with_precision(by=by, campaign=campaign))


class Rounds(Endpoint):
    serializer_class = answers.RoundSerializer

    @extend_schema(responses=answers.RoundSerializer(many=True))
    def get(self, request: Request, campaign_id: int) -> Response:
        """A campaign's rounds."""
        return self.page(campaign_access(self.user, campaign_id)[1].rounds.all())

    @extend_schema(request=requests.NewRoundSerializer, responses={201: answers.RoundSerializer})
    def post(self, request: Request, campaign_id: int) -> Response:
        """Close the open round and start the next."""
        by, campaign = campaign_access(self.user, campaign_id, Ability.CURATE)
        options = self.body(requests.NewRoundSerializer)
        return self.answer(rounds.round_start(by=by, campaign=campaign, **options), 201)


class CloseRound(Endpoint):
    serializer_class = answers.RoundSerializer

    @extend_schema(request=None)
    def post(self, request: Request, campaign_id: int) -> Response:
        """Close the open round, which freezes its figures and shows them to the annotators."""
        by, campaign = campaign_access(self.user, campaign_id)
        return self.answer(rounds.round_close(by=by, campaign=campaign))


class Guidelines(Endpoint):
    serializer_class = answers.GuidelineSerializer

    @extend_schema(responses=answers.GuidelineSerializer(many=True))
    def get(self, request: Request, campaign_id: int) -> Response:
        """Every version, oldest first."""
        return self.page(campaign_access(self.user, campaign_id)[1].guidelines.all())

    @extend_schema(
        request=requests.NewGuidelineSerializer, responses={201: answers.GuidelineSerializer}
    )
    def post(self, request: Request, campaign_id: int) -> Response:
        """Publish a new version."""
        by, campaign = campaign_access(self.user, campaign_id, Ability.CURATE)
        body = self.body(requests.NewGuidelineSerializer)
        return self.answer(guidelines.guideline_publish(by=by, campaign=campaign, **body), 201)
