"""The REST API for projects, members and jobs, and what all endpoints share."""
