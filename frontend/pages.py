"""What the views of a project's pages are built from."""

from collections.abc import Callable
from typing import Any, cast

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from acquisition.languages import get_language
from workspace.errors import ConflictError
from workspace.models import Member, User


def project_page(
    request: HttpRequest, member: Member, template: str, status: int = 200, **context: Any
) -> HttpResponse:
    """Render a template that extends `project.html`, or a part of one."""
    project = member.project
    common = {"member": member, "project": project, "language": get_language(project.language)}
    return render(request, template, common | context, status=status)


def deletion_page(
    request: HttpRequest,
    member: Member,
    name: str,
    *,
    delete: Callable[[], object],
    goes: list[str],
    stays: str = "",
    back: str,
    then: str,
) -> HttpResponse:
    """Say what goes and ask. The answer, a POST to the same address, deletes and leads `then`."""
    refusal = None
    if request.method == "POST":
        try:
            delete()
        except ConflictError as error:
            refusal = error
        else:
            messages.success(request, _("“%(name)s” is deleted.") % {"name": name})
            return redirect(then)
    return project_page(
        request,
        member,
        "confirm_deletion.html",
        status=refusal.status if refusal else 200,
        name=name,
        goes=goes,
        stays=stays,
        back=back,
        refusal=refusal,
    )


def signed_in(request: HttpRequest) -> User:
    return cast(User, request.user)
