"""Campaigns, judgements, agreement and decisions."""
