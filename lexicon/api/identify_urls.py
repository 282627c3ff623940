from django.urls import path

from lexicon.api import identify, text_campaigns

campaign = "campaigns/<int:campaign_id>/"

urlpatterns = [
    path("projects/<int:project_id>/identify/", identify.Identify.as_view()),
    path("identifications/<int:job_id>/", identify.Identified.as_view()),
    path(
        "identifications/<int:job_id>/export/<slug:form>/",
        identify.Export.as_view(),
        name="identification_export",
    ),
    path("projects/<int:project_id>/campaigns/text/", text_campaigns.TextCampaigns.as_view()),
    path(f"{campaign}sentences/", text_campaigns.Sentences.as_view()),
    path(f"{campaign}occurrences/", text_campaigns.MoreOccurrences.as_view()),
    path(f"{campaign}text/<slug:form>/", text_campaigns.MarkedText.as_view(), name="marked_text"),
    path(f"{campaign}consistency/", text_campaigns.Consistency.as_view()),
    path(f"{campaign}consistency/occurrences/", text_campaigns.Occurrences.as_view()),
    path(f"{campaign}senses/", text_campaigns.SenseAccuracy.as_view()),
]
