from django.urls import path

from acquisition.api import collocations, count_tables

project, run = "projects/<int:project_id>/", "runs/<int:run_id>/"

urlpatterns = [
    path(f"{project}count-tables/", count_tables.CountTables.as_view()),
    path("count-tables/<int:count_table_id>/", count_tables.OneCountTable.as_view()),
    path(f"{project}sketch/", collocations.WordSketch.as_view()),
    path(f"{run}matrix/", collocations.VariationMatrix.as_view()),
    path(f"{run}matrix/<str:extension>/", collocations.MatrixFile.as_view()),
]
