"""Expressions marked in sentences: cupt files, scores and agreement. No Django here."""
