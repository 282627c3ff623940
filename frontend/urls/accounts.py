from allauth.account import views as allauth
from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.urls import URLPattern, URLResolver, include, path, re_path
from django.views.generic import RedirectView

from frontend.views import accounts

urlpatterns: list[URLPattern | URLResolver] = [
    path("welcome/<slug:secret>/", accounts.welcome, name="welcome"),
    path("status/", accounts.status, name="status"),
    path("account/", accounts.account, name="account"),
    path("account/email/", accounts.email_change, name="email_change"),
    path("account/tokens/<int:token_id>/revoke/", accounts.token_revoke, name="token_revoke"),
    path("accounts/login/", allauth.login, name="account_login"),
    path("accounts/logout/", allauth.logout, name="account_logout"),
    path("accounts/signup/", allauth.signup, name="account_signup"),
    path("accounts/inactive/", allauth.account_inactive, name="account_inactive"),
    path("accounts/password/", allauth.password_change, name="account_change_password"),
    path("accounts/password/set/", allauth.password_set, name="account_set_password"),
    path(
        "accounts/reset/",
        allauth.password_reset if settings.MAIL_ENABLED else accounts.reset_help,
        name="account_reset_password",
    ),
]
if settings.MAIL_ENABLED:
    urlpatterns += [
        path(
            "accounts/reset/sent/", allauth.password_reset_done, name="account_reset_password_done"
        ),
        path(
            "accounts/reset/done/",
            login_not_required(RedirectView.as_view(pattern_name="account_login")),
            name="account_reset_password_from_key_done",
        ),
        re_path(
            r"^accounts/reset/(?P<uidb36>[0-9A-Za-z]+)-(?P<key>.+)/$",
            allauth.password_reset_from_key,
            name="account_reset_password_from_key",
        ),
    ]
if settings.OIDC_URL:
    urlpatterns += [
        path("accounts/sso/", include("allauth.socialaccount.urls")),
        path("accounts/", include("allauth.socialaccount.providers.openid_connect.urls")),
    ]
