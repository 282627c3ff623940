"""The WSGI application, for `serve` or any other server."""

import importlib
import os

from django.core.wsgi import get_wsgi_application

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "phrasewright.settings")
application = get_wsgi_application()

importlib.import_module("phrasewright.celery")
# Load the views now, so that the first visitor does not wait for them.
importlib.import_module("phrasewright.urls")
