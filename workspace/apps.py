from importlib import import_module

from django.apps import AppConfig
from django.utils.module_loading import autodiscover_modules
from django.utils.translation import gettext

from workspace.wording import translate_with


class WorkspaceConfig(AppConfig):
    name = "workspace"

    def ready(self) -> None:
        import_module("workspace.logs")
        translate_with(gettext)
        # Each app's job kinds, and its subscriptions to earlier stages.
        autodiscover_modules("tasks", "subscriptions")
