from django.urls import path

from annotation.api.evaluation import RunEvaluation

urlpatterns = [path("runs/<int:run_id>/evaluation/", RunEvaluation.as_view())]
