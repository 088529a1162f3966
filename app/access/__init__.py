"""How much each caller may use: guests, their budgets, and the quotas on what all share."""
