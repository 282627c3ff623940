"""Patterns: one syntax tree, three notations that parse into it, and one matcher."""
