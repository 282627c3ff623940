"""Parallel corpora: word alignment, translations, and candidates from many-to-one links."""
