"""Finds what a change left undone. The command, `prepare_change` and the hooks all come here."""
