"""What to say: ranking, hint rules, the summary and token budgets. No I/O, no clock, no client formats."""
