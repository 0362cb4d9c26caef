"""The journal of what agents did, and the sessions folded from it. The user's data: never rebuilt, only migrated."""
