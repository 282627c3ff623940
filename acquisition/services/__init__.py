"""What pages, the API and jobs do with corpora, runs and candidates."""
