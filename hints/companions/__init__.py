"""Says which untouched files belong to a change, and why."""
