"""Every change to accounts and projects. Pages, the API and commands all call these."""
