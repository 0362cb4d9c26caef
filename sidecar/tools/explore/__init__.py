"""Implements `explore`, which finds where something lives in the code."""
