"""A whole project as one file, which its manager exports and anyone can import as a new one."""
