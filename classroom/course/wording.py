"""Small helpers for messages."""


def counted(count: int, noun: str) -> str:
    """Such as "1 answer" or "3 answers"."""
    return f"{count} {noun}{'s' * (count != 1)}"
