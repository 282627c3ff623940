from django.urls import path

from frontend.views import collocations, count_tables, evaluation

project, run = "projects/<int:project_id>/", "runs/<int:run_id>/"

urlpatterns = [
    path(f"{project}count-tables/", count_tables.count_table_list, name="count_tables"),
    path(
        "count-tables/<int:count_table_id>/delete/",
        count_tables.count_table_delete,
        name="count_table_delete",
    ),
    path(f"{project}sketch/", collocations.sketch, name="sketch"),
    path(f"{run}matrix/", collocations.run_matrix, name="run_matrix"),
    path(f"{run}evaluation/", evaluation.run_evaluation, name="run_evaluation"),
]
