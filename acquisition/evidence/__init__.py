"""What a corpus shows about an expression: concordances, variants and examples."""
