"""Implements `understand`, which shows one symbol with its callers and callees."""
