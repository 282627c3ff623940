from importlib import import_module

from django.apps import AppConfig
from django.utils.module_loading import autodiscover_modules


class WorkspaceConfig(AppConfig):
    name = "workspace"

    def ready(self) -> None:
        import_module("workspace.logs")
        # Each app's job kinds, and its subscriptions to earlier stages.
        autodiscover_modules("tasks", "subscriptions")
