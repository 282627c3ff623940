"""What pages, the API and jobs do with the lexicon."""
