"""The WSGI application, for `serve` or any other server."""

import gc
import importlib
import os

from django.core.wsgi import get_wsgi_application

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "phrasewright.settings")
application = get_wsgi_application()

importlib.import_module("phrasewright.celery")
# Load the views now, so that the first visitor does not wait for them.
importlib.import_module("phrasewright.urls")
# All that lives as long as the process, and a collection that walks it stalls every request.
gc.freeze()
# A long list makes enough objects to set off a full collection, unless those are rarer.
gc.set_threshold(700, 10, 1_000)
