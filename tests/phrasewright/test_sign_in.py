"""Single sign-on and reset mails, against a provider and a mailbox on this machine."""

import json
import re
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import parse_qs, urlsplit

import pytest
import requests

from tests.servers import Site


class Provider(BaseHTTPRequestHandler):
    """The least of an OpenID Connect provider: it vouches for one person."""

    def do_GET(self):
        url, base = urlsplit(self.path), f"http://127.0.0.1:{self.server.server_port}"
        if url.path == "/authorize":
            query = parse_qs(url.query)
            self.send_response(302)
            self.send_header(
                "Location", f"{query['redirect_uri'][0]}?code=c&state={query['state'][0]}"
            )
            self.end_headers()
        elif url.path == "/userinfo":
            assert self.headers["Authorization"] == "Bearer granted"
            self.answer({"sub": "17", "preferred_username": "nuala"})
        else:
            paths = {"authorization": "authorize", "token": "token", "userinfo": "userinfo"}
            self.answer(
                {"issuer": base} | {f"{k}_endpoint": f"{base}/{v}" for k, v in paths.items()}
            )

    def do_POST(self):
        self.rfile.read(int(self.headers["Content-Length"]))
        self.answer({"access_token": "granted", "token_type": "Bearer"})

    def answer(self, body):
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())

    def log_message(self, *arguments):
        pass


@pytest.fixture(scope="module")
def server():
    with HTTPServer(("127.0.0.1", 0), Provider) as provider:
        threading.Thread(target=provider.serve_forever, daemon=True).start()
        site = Site(
            "--no-worker",
            OIDC_URL=f"http://127.0.0.1:{provider.server_port}",
            OIDC_CLIENT_ID="phrasewright",
            OIDC_CLIENT_SECRET="shared",
            EMAIL_URL="consolemail://",
        )
        site.env |= {"PHRASEWRIGHT_URL": site.url, "PYTHONUNBUFFERED": "1"}
        with site:
            yield site
        provider.shutdown()


def submit(session, url, action=None, **fields):
    page = session.get(url)
    fields["csrfmiddlewaretoken"] = session.cookies["csrftoken"]
    return session.post(action or page.url, fields)


def test_the_organisations_provider_signs_someone_in(server):
    session, login = requests.Session(), f"{server.url}/accounts/login/"
    action = re.search(r'action="(/accounts/oidc[^"]+)"', session.get(login).text)[1]
    page = submit(session, login, server.url + action)
    assert "<summary>nuala</summary>" in page.text
    assert "No projects yet" in page.text
    assert "You can sign in with your" in session.get(f"{server.url}/accounts/sso/").text


def test_a_mail_resets_a_password(server):
    account = {"username": "ann", "password": "the first phrase", "email": "ann@example.org"}
    submit(requests.Session(), server.setup_link, **account)

    session = requests.Session()
    submit(session, f"{server.url}/accounts/reset/", email="ann@example.org")
    link = re.search(r"http\S+/accounts/reset/\S+", server.output)[0]
    submit(session, link, password1="the second phrase", password2="the second phrase")
    page = submit(
        session, f"{server.url}/accounts/login/", login="ann", password="the second phrase"
    )
    assert "<summary>ann</summary>" in page.text


def test_too_many_requests_for_a_mail_get_a_page_of_the_site(server):
    session, url = requests.Session(), f"{server.url}/accounts/reset/"
    pages = [submit(session, url, email="nobody@example.org") for _ in range(6)]
    assert (pages[0].status_code, pages[-1].status_code) == (200, 429)
    assert "<title>Too many tries · Phrasewright" in pages[-1].text


def test_a_provider_that_is_down_is_named_as_the_cause(server, monkeypatch):
    monkeypatch.setattr(Provider, "do_GET", lambda provider: provider.send_error(502))
    page = submit(requests.Session(), f"{server.url}/accounts/oidc/sso/login/")
    assert (page.status_code, "cannot be reached" in page.text) == (503, True)
