"""The REST API of the annotation stage."""
