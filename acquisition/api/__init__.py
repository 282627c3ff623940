"""The REST API of the acquisition stage."""
