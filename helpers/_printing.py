"""Printing that cannot fail on a letter which the output's encoding lacks."""

import sys


def say(text: str) -> None:
    """Print, with "?" for such letters. On Windows, piped output has no ticks and no Greek."""
    encoding = getattr(sys.stdout, "encoding", None) or "utf-8"
    print(text.encode(encoding, errors="replace").decode(encoding))
