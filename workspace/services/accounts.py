"""Creating users and setting their passwords."""

from allauth.account.models import EmailAddress
from django.contrib.auth.password_validation import validate_password
from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils.translation import gettext as _

from workspace.errors import InputError
from workspace.models import Project, User
from workspace.validation import save_valid


def user_named(username: str) -> User:
    user = User.objects.filter(username__iexact=User.normalize_username(username.strip())).first()
    if user is None:
        raise InputError(
            _("Nobody here is called “%(name)s”.") % {"name": username}, field="username"
        )
    return user


@transaction.atomic
def user_create(
    *,
    username: str,
    password: str | None = None,
    email: str = "",
    admin: bool = False,
    invited_to: Project | None = None,
) -> User:
    username = User.normalize_username(username.strip())
    if User.objects.filter(username__iexact=username).exists():
        raise InputError(_("The name “%(name)s” is taken.") % {"name": username}, field="username")
    user = User(username=username, is_superuser=admin, invited_to=invited_to)
    user.set_unusable_password()
    save_valid(user, "username")
    if password is not None:
        password_set(user=user, password=password)
    email_set(user=user, email=email)
    return user


def password_set(*, user: User, password: str) -> None:
    try:
        validate_password(password, user)
    except ValidationError as error:
        raise InputError(" ".join(error.messages), field="password") from error
    user.set_password(password)
    user.save(update_fields=["password"])


@transaction.atomic
def email_set(*, user: User, email: str) -> None:
    """Set the address that password resets go to."""
    user.email = email.strip().lower()
    save_valid(user, "email")
    # allauth records addresses too, and would go on mailing the old one.
    EmailAddress.objects.filter(user=user).delete()
