"""The browser's side of demos and quizzes, read from `player/`."""

import re
from functools import cache
from importlib.resources import files

_IMPORT = re.compile(r'^import \{[^}]*\} from "\./([\w-]+\.js)";\n', re.MULTILINE)


@cache
def player_file(name: str) -> str:
    return (files("helpers.demos.framework") / "player" / name).read_text(encoding="utf-8")


def joined_modules(entry: str) -> str:
    """A module with all that it imports, as one text.

    Neither a widget nor a page that is opened from a folder may import a neighbouring file.
    """
    texts: dict[str, str] = {}

    def add(name: str) -> None:
        if name not in texts:
            for needed in _IMPORT.findall(player_file(name)):
                add(needed)
            texts[name] = re.sub(r"(?m)^export (?!default)", "", _IMPORT.sub("", player_file(name)))

    add(entry)
    return "\n".join(texts.values())


def as_script(entry: str) -> str:
    """For a plain script element, with no name left behind on the page."""
    return f'"use strict";\n{{\n{joined_modules(entry)}}}\n'
