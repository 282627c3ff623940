"""Importing a module registers its kinds of job."""

from frontend.sample import building

__all__ = ["building"]
