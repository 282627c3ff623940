"""Projects, members, permissions, jobs and storage."""
