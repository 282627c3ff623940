"""Agreement between annotators, computed from tables of counts. Imports no Django."""
