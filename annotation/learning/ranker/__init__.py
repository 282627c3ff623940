"""The ranker: features, a linear model, and what it tells a team."""
