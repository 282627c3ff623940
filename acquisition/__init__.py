"""Corpora, runs, candidates and the evidence for them."""
