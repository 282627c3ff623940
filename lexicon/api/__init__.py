"""The REST API of the lexicon stage."""
