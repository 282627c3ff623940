from django.urls import path

from frontend.views import identify, text_campaigns

project = "projects/<int:project_id>/"
campaign = "campaigns/<int:campaign_id>/"

urlpatterns = [
    path(f"{project}identify/", identify.identify, name="identify"),
    path("identifications/<int:job_id>/", identify.identification, name="identification"),
    path(f"{project}campaigns/text/", text_campaigns.new, name="text_campaign_new"),
    path(f"{campaign}text/", text_campaigns.marked_text, name="campaign_text"),
]
