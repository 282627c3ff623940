from django.urls import path

from frontend.views.campaigns import adjudication, creating, dashboard, judging, managing

project = "projects/<int:project_id>/campaigns/"
campaign = "campaigns/<int:campaign_id>/"

urlpatterns = [
    path(project, dashboard.campaign_list, name="campaigns"),
    path(f"{project}new/", creating.campaign_new, name="campaign_new"),
    path(f"{project}import/", creating.campaign_import, name="campaign_import"),
    path(campaign, dashboard.campaign_page, name="campaign"),
    path(f"{campaign}judge/", judging.judge, name="judge"),
    path(f"{campaign}history/", judging.history, name="judging_history"),
    path(f"{campaign}settle/", adjudication.adjudicate, name="adjudicate"),
    path(f"{campaign}settle/many/", adjudication.accept, name="adjudicate_many"),
    path(f"{campaign}items/", adjudication.item_list, name="campaign_items"),
    path(f"{campaign}items/add/", creating.items_add, name="campaign_items_add"),
    path(f"{campaign}items/<int:item_id>/", adjudication.item_page, name="campaign_item"),
    path(f"{campaign}rounds/", managing.rounds_page, name="campaign_rounds"),
    path(f"{campaign}guidelines/", managing.guidelines_page, name="campaign_guidelines"),
    path(f"{campaign}settings/", managing.settings_page, name="campaign_settings"),
    path(f"{campaign}delete/", managing.campaign_delete, name="campaign_delete"),
]
