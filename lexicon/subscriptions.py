"""How the lexicon hooks into the earlier stages."""

from acquisition.services.known import KEY_SOURCES, KeySource
from annotation.signals import decisions_changed
from lexicon.services.admissions import follow_decisions
from lexicon.services.confirmations import follow_confirmations
from lexicon.services.matches import known_keys, known_version

decisions_changed.connect(follow_decisions)
decisions_changed.connect(follow_confirmations)
KEY_SOURCES["in_lexicon"] = KeySource(known_keys, known_version)
