"""Real conversations, read from the repositories that keep them beside their code."""
