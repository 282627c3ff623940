from django.contrib.auth.decorators import login_not_required
from django.urls import URLPattern, URLResolver, include, path, re_path
from drf_spectacular.views import SpectacularAPIView, SpectacularSwaggerSplitView

from workspace.api.errors import unknown_path
from workspace.health import health

api: list[URLPattern | URLResolver] = [
    # Patterns are tried in turn, and most requests are judgements.
    path("", include("annotation.api.urls")),
    path("schema/", SpectacularAPIView.as_view(), name="schema"),
    path(
        "docs/",
        SpectacularSwaggerSplitView.as_view(url_name="api:schema", template_name="api_docs.html"),
        name="docs",
    ),
    path("", include("workspace.api.urls")),
    path("", include("acquisition.api.urls")),
    path("", include("annotation.learning.api.urls")),
    path("", include("annotation.api.evaluation_urls")),
    path("", include("lexicon.api.urls")),
    path("", include("lexicon.api.identify_urls")),
    path("", include("frontend.sample.api")),
    path("", include("frontend.transfer.api")),
    re_path(r"^[\s\S]*/$", unknown_path),
]

urlpatterns = [
    path("api/v1/", include((api, "api"))),
    path("health/", login_not_required(health), name="health"),
    path("", include("frontend.urls")),
]

handler400 = "frontend.views.errors.bad_request"
handler403 = "frontend.views.errors.forbidden"
handler404 = "frontend.views.errors.not_found"
