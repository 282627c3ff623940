"""The workspace's own kinds of job."""

from workspace.deleting import purging

__all__ = ["purging"]
