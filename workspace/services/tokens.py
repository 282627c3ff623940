"""Personal API tokens."""

import secrets

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from django.utils import timezone

from workspace.models import ApiToken, User
from workspace.models.accounts import digest
from workspace.prepared import prepared
from workspace.validation import save_valid


def token_create(*, user: User, name: str, read_only: bool = False) -> tuple[ApiToken, str]:
    """The token's row and its secret, which cannot be shown again."""
    secret = f"pw_{secrets.token_hex(24)}"
    token = ApiToken(user=user, name=name.strip(), digest=digest(secret), read_only=read_only)
    save_valid(token, "name")
    return token, secret


def token_revoke(*, user: User, token_id: int) -> None:
    get_object_or_404(user.tokens, pk=token_id).delete()


def token_use(secret: str) -> ApiToken | None:
    token = next(iter(_with_digest(digest(secret))), None)
    if token is None or not token.user.is_active:
        return None
    # The day is enough to spot a forgotten token, and spares each request a write.
    if token.last_used_on != (today := timezone.now().date()):
        ApiToken.objects.filter(pk=token.pk).update(last_used_on=today)
    return token


@prepared
def _with_digest(value: str) -> QuerySet[ApiToken]:
    return ApiToken.objects.select_related("user").filter(digest=value)
