"""Learning from judgements, and evidence beyond counts."""
