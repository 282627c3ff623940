from django.urls import path

from acquisition.api import count_tables

urlpatterns = [
    path("projects/<int:project_id>/count-tables/", count_tables.CountTables.as_view()),
    path("count-tables/<int:count_table_id>/", count_tables.OneCountTable.as_view()),
]
