"""One-time links, a user's own account, and the administrator's view of the server."""

from django.conf import settings
from django.contrib import messages
from django.contrib.auth import login
from django.contrib.auth.decorators import login_not_required
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from frontend.forms.accounts import AccountForm, EmailForm, PasswordForm, TokenForm
from frontend.forms.base import posted, refusals_on
from frontend.pages import signed_in
from workspace import health
from workspace.models import Job, Link, Worker
from workspace.services import accounts, links, tokens


@login_not_required
@never_cache
def welcome(request: HttpRequest, secret: str) -> HttpResponse:
    link = links.link_find(secret)
    if link.project and request.user.is_authenticated:
        if request.method == "POST":
            links.link_accept(link=link, user=signed_in(request))
            return redirect("project", link.project.pk)
        return render(request, "accounts/join.html", {"link": link})

    resetting = link.kind == Link.Kind.RESET
    form = (PasswordForm if resetting else AccountForm)(**posted(request))
    if not settings.MAIL_ENABLED:
        form.fields.pop("email", None)
    if form.is_valid():
        with refusals_on(form):
            finish = links.link_set_password if resetting else links.link_create_account
            login(request, finish(link=link, **form.cleaned_data))
            return redirect("project", link.project.pk) if link.project else redirect("projects")
    return render(request, "accounts/welcome.html", {"link": link, "form": form})


@never_cache
def account(request: HttpRequest) -> HttpResponse:
    user, secret = signed_in(request), None
    form = TokenForm(**posted(request))
    if form.is_valid():
        with refusals_on(form):
            secret = tokens.token_create(user=user, **form.cleaned_data)[1]
            form = TokenForm()
    email_form = EmailForm(initial={"email": user.email}) if settings.MAIL_ENABLED else None
    context = {
        "form": form,
        "secret": secret,
        "email_form": email_form,
        "tokens": user.tokens.order_by("pk"),
        "single_sign_on": bool(settings.OIDC_URL),
    }
    return render(request, "accounts/account.html", context)


@require_POST
def email_change(request: HttpRequest) -> HttpResponse:
    accounts.email_set(user=signed_in(request), email=request.POST.get("email", ""))
    messages.success(request, _("Your email address is saved."))
    return redirect("account")


@require_POST
def token_revoke(request: HttpRequest, token_id: int) -> HttpResponse:
    tokens.token_revoke(user=signed_in(request), token_id=token_id)
    messages.success(request, _("The token is revoked."))
    return redirect("account")


@login_not_required
def reset_help(request: HttpRequest) -> HttpResponse:
    return render(request, "account/password_reset.html")


def status(request: HttpRequest) -> HttpResponse:
    if not signed_in(request).is_superuser:
        raise PermissionDenied(_("Only the server's administrators see its status."))
    context = {
        "checks": health.checks(),
        "workers": Worker.alive().order_by("host", "pid"),
        "jobs": Job.objects.filter(parent=None).order_by("-pk")[:20],
    }
    return render(request, "accounts/status.html", context)
