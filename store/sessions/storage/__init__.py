"""Keeps sessions on disk: the journal's database, its spool and its repair. All the I/O of `sessions` is here."""
