"""Counts tokens without a vocabulary."""


def estimate(text: str) -> int:
    return (len(text.encode(errors="replace")) + 2) // 3
