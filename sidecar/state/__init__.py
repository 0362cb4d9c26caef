"""What the state folder holds besides journals and caches: the log, and the pins from sessions to projects."""
