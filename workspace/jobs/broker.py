"""Preparing the embedded broker."""

import kombu
from celery import Celery

from workspace.models import Queue


def broker_prepare(app: Celery) -> None:
    """Make its tables and queues once: processes that start together would race to do so."""
    with app.connection_for_write() as broker:
        if broker.transport.driver_type == "sql":
            for queue in Queue.values:
                kombu.Queue(queue, channel=broker.default_channel).queue_declare()
