"""What expressions mean: compositionality, probes, relations and paraphrases."""
