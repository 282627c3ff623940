from django.urls import path

from annotation.api import adjudication, agreement, campaigns, judging

campaign = "campaigns/<int:campaign_id>/"

urlpatterns = [
    path(f"{campaign}next/", judging.Next.as_view()),
    path(f"{campaign}judgements/", judging.Judgements.as_view()),
    path(f"{campaign}judgements/batch/", judging.JudgementBatch.as_view()),
    path(
        f"{campaign}judgements/export/<str:extension>/",
        agreement.JudgementExport.as_view(),
        name="judgement_export",
    ),
    path("projects/<int:project_id>/campaigns/", campaigns.Campaigns.as_view()),
    path("projects/<int:project_id>/campaigns/import/", campaigns.Import.as_view()),
    path("campaign-templates/", campaigns.Templates.as_view()),
    path(campaign, campaigns.OneCampaign.as_view(), name="campaign"),
    path(f"{campaign}selections/", campaigns.Selections.as_view()),
    path(f"{campaign}rounds/", campaigns.Rounds.as_view()),
    path(f"{campaign}rounds/close/", campaigns.CloseRound.as_view()),
    path(f"{campaign}guidelines/", campaigns.Guidelines.as_view()),
    path(f"{campaign}agreement/", agreement.Agreement.as_view()),
    path(f"{campaign}report/", agreement.Report.as_view(), name="agreement_report"),
    path(f"{campaign}items/", adjudication.Items.as_view()),
    path(f"{campaign}items/<int:item_id>/", adjudication.OneItem.as_view()),
    path(f"{campaign}items/<int:item_id>/comments/", adjudication.Comments.as_view()),
    path(f"{campaign}adjudication/", adjudication.Queue.as_view()),
    path(f"{campaign}adjudication/groups/", adjudication.QueueGroups.as_view()),
    path(f"{campaign}decisions/", adjudication.Decisions.as_view()),
    path(f"{campaign}decisions/accept/", adjudication.Accept.as_view()),
]
