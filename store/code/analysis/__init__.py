"""Questions about the shape of a whole project. Each reads the index and returns records; none renders text."""
