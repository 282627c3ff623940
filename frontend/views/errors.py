"""Pages that say why a request was turned down."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext as _


def refusal(request: HttpRequest, message: str, status: int, title: str = "") -> HttpResponse:
    if request.headers.get("HX-Request"):
        return HttpResponse(message, content_type="text/plain; charset=utf-8", status=status)
    titles = {403: _("Not allowed"), 404: _("Not found")}
    context = {"title": title or titles.get(status, _("That did not work")), "message": message}
    return render(request, "errors/refusal.html", context, status=status)


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    message = _(
        "The request was too large or malformed, or used an address that this server does not "
        "know as its own (see PHRASEWRIGHT_URL)."
    )
    return HttpResponse(message, content_type="text/plain; charset=utf-8", status=400)


def forbidden(request: HttpRequest, exception: Exception) -> HttpResponse:
    return refusal(request, str(exception) or _("Your role does not allow this."), 403)


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    # Django's own 404s carry the URL patterns or a model's name, not a sentence for users.
    reason = next((part for part in exception.args if isinstance(part, str)), "")
    if reason.endswith("matches the given query."):
        reason = _("This does not exist, or has been deleted.")
    return refusal(request, reason or _("There is no page at this address."), 404)


def csrf_failure(request: HttpRequest, reason: str = "") -> HttpResponse:
    message = _("The form has expired. Go back, reload the page and try again.")
    return refusal(request, message, 403, _("Nothing was changed"))
