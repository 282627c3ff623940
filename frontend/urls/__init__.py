from django.urls import include, path

urlpatterns = [
    path("", include(f"frontend.urls.{area}"))
    for area in [
        "accounts",
        "projects",
        "corpora",
        "runs",
        "methods",
        "campaigns",
        "learning",
        "lexicon",
        "identify",
        "transfer",
    ]
]
