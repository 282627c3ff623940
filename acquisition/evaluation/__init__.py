"""How well a ranked list of candidates agrees with a gold list or with decisions."""
