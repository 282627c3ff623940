"""Entries, releases and their file formats."""
