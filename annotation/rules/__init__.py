"""How a campaign works: schemes, admission, dealing and sampling. Imports no Django."""
