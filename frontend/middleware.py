"""What every page shares: signing in, the content policy, and how a refusal looks."""

import logging
from collections.abc import Callable
from typing import Any

from django.conf import settings
from django.contrib import messages
from django.contrib.auth.middleware import LoginRequiredMiddleware
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import resolve_url
from django.utils.deprecation import MiddlewareMixin
from django.utils.http import url_has_allowed_host_and_scheme, urlencode
from django.utils.translation import gettext as _
from django_htmx.http import HttpResponseClientRedirect

from frontend.views.errors import refusal
from workspace.errors import UserError

POLICY = (
    "default-src 'self'; img-src 'self' data:; object-src 'none'; base-uri 'none'; "
    "frame-ancestors 'none'"
)


class ContentSecurityPolicy(MiddlewareMixin):
    def process_response(self, request: HttpRequest, response: HttpResponse) -> HttpResponse:
        # Browsers hold a form's redirects to form-action, and single sign-on redirects away.
        away = settings.OIDC_URL and request.path.startswith("/accounts/")
        response["Content-Security-Policy"] = POLICY if away else f"{POLICY}; form-action 'self'"
        return response


class SignInRequired(LoginRequiredMiddleware):
    def handle_no_permission(self, request: Any, view_func: Callable[..., Any]) -> Any:
        if not request.htmx:
            return super().handle_no_permission(request, view_func)
        # Or the sign-in page would be swapped into a corner of the open one.
        back = urlencode({"next": request.htmx.current_url_abs_path or "/"})
        return HttpResponseClientRedirect(f"{resolve_url(settings.LOGIN_URL)}?{back}")


class ShowRefusals(MiddlewareMixin):
    """Show a service's refusal that no form has caught: on the page of the button, if any."""

    def process_exception(self, request: Any, error: Exception) -> HttpResponse | None:
        if isinstance(error, OSError) and request.path.startswith("/accounts/"):
            logging.getLogger(__name__).error("Mail or single sign-on failed", exc_info=error)
            message = _("The mail or sign-on service cannot be reached. Try again later.")
            return refusal(request, message, 503)
        if not isinstance(error, UserError):
            return None
        back = request.headers.get("Referer", "")
        from_button = request.method == "POST" and not request.htmx
        if from_button and url_has_allowed_host_and_scheme(back, request.get_host()):
            messages.error(request, str(error))
            return HttpResponseRedirect(back)
        return refusal(request, str(error), error.status)
