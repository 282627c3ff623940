"""The site's settings, on a throwaway data folder and, if asked, a throwaway Postgres."""

import atexit
import os
import shutil
import tempfile
from unittest import mock

from tests.servers import Postgres

ON_POSTGRES = os.environ.get("TEST_DATABASE") == "postgres"

folder = tempfile.mkdtemp(prefix="phrasewright-test-")
atexit.register(shutil.rmtree, folder, ignore_errors=True)
# Left in the environment, so that no command a test starts can reach a real installation.
os.environ.update(PHRASEWRIGHT_DATA=folder, DATABASE_URL="", REDIS_URL="", PHRASEWRIGHT_URL="")
database_url = ""
if ON_POSTGRES:
    postgres = Postgres().__enter__()
    atexit.register(postgres.__exit__)
    database_url = postgres.url

with mock.patch.dict(os.environ, DATABASE_URL=database_url):
    from phrasewright.settings import *  # noqa: F403
    from phrasewright.settings import DATABASES

if not ON_POSTGRES:
    # A file, as in use: threads cannot share a database in memory without locking each other out.
    DATABASES["default"]["TEST"] = {"NAME": f"{folder}/test.sqlite3"}
CELERY_BROKER_URL = "memory://"
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
CACHES = {"default": {"BACKEND": "django.core.cache.backends.locmem.LocMemCache"}}
WHITENOISE_AUTOREFRESH = True
LOGGING = {"version": 1, "disable_existing_loggers": False}
