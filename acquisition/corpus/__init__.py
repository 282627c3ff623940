"""The column index of a corpus: building it, opening it and showing its sentences."""
