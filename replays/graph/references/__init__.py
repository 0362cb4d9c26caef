"""Asks a compiler, or a traced run of the tests, what each call in a project leads to."""
