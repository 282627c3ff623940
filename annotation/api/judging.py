"""Getting items to judge, and answering them."""

from typing import Any

from django.core.exceptions import PermissionDenied
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.api import answers, requests
from annotation.models import Assignment, Judgement
from annotation.services import blindness, judgements, queue
from annotation.services.access import campaign_access, judging_as
from annotation.services.judgements import Submission
from workspace.api.base import Endpoint
from workspace.errors import UserError


class Next(Endpoint):
    serializer_class = answers.NextSerializer

    @extend_schema(parameters=[requests.NextQuerySerializer])
    def get(self, request: Request, campaign_id: int) -> Response:
        """The caller's next few items; none at the end. Each stays until it is answered."""
        by, campaign = campaign_access(self.user, campaign_id)
        query = self.query(requests.NextQuerySerializer)
        answer: dict[str, Any] = {
            "results": queue.next_items(by=by, campaign=campaign, limit=query["limit"]),
            "next": None,
            "guideline_version": campaign.guideline_version,
        }
        if query.get("progress"):
            annotator = judging_as(by, campaign)
            answer["progress"] = queue.own_progress(campaign=campaign, annotator=annotator)
        return Response(answer)


class Judgements(Endpoint):
    serializer_class = answers.JudgementSerializer

    @extend_schema(
        parameters=[requests.JudgementQuerySerializer],
        responses=answers.JudgementSerializer(many=True),
    )
    def get(self, request: Request, campaign_id: int) -> Response:
        """Current answers. An annotator gets only their own."""
        by, campaign = campaign_access(self.user, campaign_id)
        query = self.query(requests.JudgementQuerySerializer)
        wanted = {
            "item__round__number": query.get("round"),
            "item": query.get("item"),
            "annotator__name": query.get("annotator"),
            "state": None if query.get("skips") else Assignment.State.JUDGED,
        }
        seats = judgements.current_answers(by=by, campaign=campaign)
        seats = seats.filter(**{name: value for name, value in wanted.items() if value})
        # The ids first: sorting them is quick, and sorting the joined rows is not.
        ids = [row["pk"] for row in self.paginate_queryset(seats.values("pk")) or []]
        joined = Assignment.objects.select_related("annotator", "item__expression")
        page = joined.filter(pk__in=ids).order_by("pk")
        if others := {seat.item_id for seat in page if seat.annotator.user_id != by.user_id}:
            blindness.votes_seen(by, campaign, others)
        return self.get_paginated_response(self.get_serializer(page, many=True).data)

    @extend_schema(
        request=requests.SubmissionSerializer,
        responses={201: answers.StoredSerializer, 200: answers.StoredSerializer},
    )
    def post(self, request: Request, campaign_id: int) -> Response:
        """Label or skip an item, change your mind, or undo. A repeated key gets 200."""
        by, campaign = campaign_access(self.user, campaign_id)
        submission = Submission(**self.body(requests.SubmissionSerializer))
        judgement = judgements.judgement_submit(by=by, campaign=campaign, submission=submission)
        answer = {
            "item": judgement.item_id,
            "annotator": judging_as(by, campaign).name,
            "action": judgement.action,
            "label": judgement.label or None,
            "blind": judgement.blind,
        }
        return Response(answer, _status(judgement))


class JudgementBatch(Endpoint):
    serializer_class = answers.OutcomesSerializer

    @extend_schema(request=requests.SubmissionsSerializer)
    def post(self, request: Request, campaign_id: int) -> Response:
        """Several judgements, in order. One that is refused does not stop the others."""
        by, campaign = campaign_access(self.user, campaign_id)
        body = self.body(requests.SubmissionsSerializer)
        # Answers may wait in a browser at which somebody else signs in.
        if body.get("annotator", self.user.username) != self.user.username:
            raise PermissionDenied("These judgements are another annotator’s.")
        given = [Submission(**judgement) for judgement in body["judgements"]]
        outcomes = judgements.judgements_submit(by=by, campaign=campaign, submissions=given)
        results = [
            {"key": submission.key, "status": _status(outcome)}
            | ({"detail": str(outcome)} if isinstance(outcome, UserError) else {})
            for submission, outcome in zip(given, outcomes, strict=True)
        ]
        return Response({"results": results})


def _status(outcome: Judgement | UserError) -> int:
    if isinstance(outcome, UserError):
        return outcome.status
    return 200 if outcome.pk else 201
