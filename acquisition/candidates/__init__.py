"""A run's candidates as Arrow columns, and sorting and filtering them."""
