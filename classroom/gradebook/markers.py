"""Who marks: their private links, and the packets that they were given."""

import secrets
from dataclasses import asdict, dataclass, field

from classroom.gradebook.database import Book


@dataclass(frozen=True)
class Packet:
    marker: str
    # By answer, then by student, the state of the answer and its mark that the packet rests on.
    states: dict[str, dict[str, str]]
    # The answers that go to nobody else. A newer packet takes them over.
    reserved: list[str]
    # By answer, the number of the last change that has been merged.
    merged: dict[str, int] = field(default_factory=dict)


def link_token(book: Book, assignment: str, marker: str) -> str:
    """The same each time, so that a link outlives a restart of the server."""
    token = book.stored("link", assignment, marker).get(marker) or secrets.token_urlsafe(24)
    book.store("link", assignment, marker, token)
    return token


def packets(book: Book, assignment: str) -> dict[str, Packet]:
    return {key: Packet(**value) for key, value in book.stored("packet", assignment).items()}


def save_packet(book: Book, assignment: str, packet_id: str, packet: Packet) -> None:
    book.store("packet", assignment, packet_id, asdict(packet))
