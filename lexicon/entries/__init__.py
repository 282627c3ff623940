"""What an entry is, and the operations on entries that need no database."""
