"""Agreement figures, the report and the raw judgements."""

from django.http import Http404, HttpResponse, StreamingHttpResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.api import answers, requests
from annotation.services import exports, reports
from annotation.services.access import campaign_access, round_numbered
from annotation.services.agreement import round_agreement
from workspace.api.base import Endpoint
from workspace.downloads import download
from workspace.tables import CONTENT_TYPES


class Agreement(Endpoint):
    serializer_class = answers.AgreementSerializer

    @extend_schema(parameters=[requests.RoundQuerySerializer])
    def get(self, request: Request, campaign_id: int) -> Response:
        """A round's live figures. Annotators get them once the round is closed."""
        by, campaign = campaign_access(self.user, campaign_id)
        asked = round_numbered(campaign, self.query(requests.RoundQuerySerializer).get("round"))
        return Response(round_agreement(by=by, campaign=campaign, round=asked))


class Report(Endpoint):
    @extend_schema(
        parameters=[requests.RoundQuerySerializer],
        responses={(200, "text/markdown"): OpenApiTypes.STR},
    )
    def get(self, request: Request, campaign_id: int) -> HttpResponse:
        """A round's design and figures, as Markdown."""
        by, campaign = campaign_access(self.user, campaign_id)
        asked = round_numbered(campaign, self.query(requests.RoundQuerySerializer).get("round"))
        text = reports.round_report(by=by, campaign=campaign, round=asked)
        name = f"campaign-{campaign.pk}-round-{asked.number}.md"
        headers = {"Content-Disposition": f'attachment; filename="{name}"'}
        return HttpResponse(text, "text/markdown; charset=utf-8", headers=headers)


class JudgementExport(Endpoint):
    @extend_schema(
        parameters=[
            OpenApiParameter("extension", location="path", enum=exports.FORMATS),
            requests.ExportQuerySerializer,
        ],
        responses={(200, CONTENT_TYPES[name]): OpenApiTypes.BINARY for name in exports.FORMATS},
    )
    def get(self, request: Request, campaign_id: int, extension: str) -> StreamingHttpResponse:
        """The raw judgements as a long table, which `phrasewright agreement` reads."""
        by, campaign = campaign_access(self.user, campaign_id)
        if extension not in exports.FORMATS:
            raise Http404(f"The formats are {', '.join(exports.FORMATS)}.")
        query = self.query(requests.ExportQuerySerializer)
        chunks = exports.judgements_export(by=by, campaign=campaign, format=extension, **query)
        name = f"campaign-{campaign.pk}-judgements.{extension}"
        return download(chunks, name, CONTENT_TYPES[extension])
