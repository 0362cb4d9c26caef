"""The tools: what each accepts, the typed result it gives, and the one path by which all are called."""
