import re


def test_no_other_package_reads_or_writes_a_table(repository):
    """import-linter keeps SQLAlchemy inside `gradebook`; this keeps the book's methods there."""
    raw = re.compile(r"\bbook\.(?!commit|roll_back|begin_writing|outside_changes)\w+|nbgrader\.api")
    users = {
        p.parent.name for p in (repository / "classroom").rglob("*.py") if raw.search(p.read_text())
    }
    assert users == {"gradebook"}
