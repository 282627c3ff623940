from django.urls import path

from frontend.views import count_tables

project = "projects/<int:project_id>/"

urlpatterns = [
    path(f"{project}count-tables/", count_tables.count_table_list, name="count_tables"),
    path(
        "count-tables/<int:count_table_id>/delete/",
        count_tables.count_table_delete,
        name="count_table_delete",
    ),
]
