"""One archive of a whole installation, which either database can be restored from."""
