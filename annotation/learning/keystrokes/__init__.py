"""Typing pauses as supporting evidence."""
