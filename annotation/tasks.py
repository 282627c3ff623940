"""The annotation stage's kinds of job."""

from annotation.services.selections import add_items

__all__ = ["add_items"]
