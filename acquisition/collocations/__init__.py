"""Methods that study the words around a word or a candidate."""
