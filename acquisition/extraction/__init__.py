"""From a specification and corpora to ranked candidates. `run` is the way in."""
