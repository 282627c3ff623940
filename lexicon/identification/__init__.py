"""Finding expressions in running text, from a lexicon or from annotated text. No Django here."""
