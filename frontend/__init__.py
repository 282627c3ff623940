"""Pages: views, templates, CSS and small JavaScript modules."""
