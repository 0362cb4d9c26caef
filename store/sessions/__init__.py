"""Keeps the journal of what agents did, and folds it into sessions.

`storage` does all the I/O. The rest is pure, and may be used anywhere: `events` are the records, `session` folds them
with its `parts`, `timeline` puts them in order first, `prose` and `commands` read their text, and `schema` lists the
tables. The journal is the user's data, so it is migrated and never rebuilt.
"""
