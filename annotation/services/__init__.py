"""What pages, the API and jobs do with campaigns."""
