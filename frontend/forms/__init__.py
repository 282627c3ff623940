"""Forms lay out and parse fields; the services behind them validate."""
