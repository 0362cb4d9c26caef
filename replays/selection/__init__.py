"""Measures whether the test command runs a test that executes the changed function, by traced runs."""
