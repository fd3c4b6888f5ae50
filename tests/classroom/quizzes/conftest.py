import pytest

from classroom.course.secret import SECRET_FILE
from tests.classroom.courses import mlcourse

ROSTER = """id,first name,last name
007,Ada,Berg
b2,<i>Bo</i>,Castaño
c3,=Chloé,Abara
"""


@pytest.fixture
def enrolled(course, monkeypatch):
    """Three simulated students, a fixed secret, and few numbers to draw from."""
    monkeypatch.setattr("classroom.quizzes.versions.SETS_OF_NUMBERS", 8)
    (course.root / SECRET_FILE).write_text(f'{{"version": 1, "secret": "{"5e" * 32}"}}')
    (course.root / "roster.csv").write_text(ROSTER, encoding="utf-8")
    mlcourse(course, "roster", "roster.csv")
    return course
