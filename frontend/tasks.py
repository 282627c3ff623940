"""Importing a module registers its kinds of job."""

from frontend.sample import building
from frontend.transfer import exporting, importing

__all__ = ["building", "exporting", "importing"]
