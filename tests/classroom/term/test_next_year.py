"""`mlcourse init NEW --from OLD`."""

import re
from datetime import datetime

import pytest

from classroom.course.errors import CourseError
from classroom.course.folder import Course
from classroom.course.notebooks import read_notebook
from classroom.course.protection import VERSION_FILE
from classroom.course.secret import course_secret
from classroom.course.term_reading import read_term
from classroom.gradebook.deadlines import deadlines
from classroom.gradebook.opening import open_gradebook
from classroom.gradebook.rubrics import Item, rubrics, save_rubric
from classroom.gradebook.students import students
from classroom.publish.new_course import init_course
from classroom.publish.project_secret import PROJECT, secret_in
from tests.classroom.courses import configure, edit_source, mlcourse, snapshot, submit
from tests.classroom.publish.upgrading.versions import write
from tests.classroom.term.small_term import sheet, write_policy

CLASS = ["zq4711,Zoë,Quintanilla,zq@example.edu", "xw0815,Xiomara,Wojtyla,xw@example.edu"]


def next_year(old, *options):
    folder = old.root.parent / "new"
    return mlcourse(old, "init", folder, "--from", old.root, *options), Course.at(folder)


@pytest.mark.slow
def test_edits_rubrics_and_policy_come_along_and_no_student_does(tmp_path):
    init_course(tmp_path / "old")
    old = Course.at(tmp_path / "old")
    mlcourse(old, "roster", sheet(old, "id,first name,last name,email", *CLASS))
    mlcourse(old, "term", "--start", "2025-02-03", "--timezone", "Europe/Paris")
    mlcourse(old, "due", "ps3", "2025-03-28 18:00")
    mlcourse(old, "accommodate", "zq4711", "+48 hours")
    mlcourse(old, "extend", "ps1", "xw0815", "+2 days")
    submit(old, "zq4711", b"Zo\xc3\xab Quintanilla")
    text = (old.root / "term.toml").read_text()
    write_policy(old, "slip_days = 3 ", "slip_days = 4 # Ask Zoë.\n# Mine.", text=text)
    old = configure(old, "c.Grader.files = 7", "c.CourseDirectory.student_id_exclude = 'xw0815'")
    edit_source(old, "A gas-fired power plant", "Our campus plant")
    tried = (old.release / "ps2" / "ps2.ipynb").read_bytes().replace(b"YOUR ANSWER", b"xw0815")
    mine = {"source/ps1/private/notes.txt": b"Mine.", "course/10-x.ipynb": b"{}"}
    write(old.root, mine | {"release/ps2/ps2.ipynb": tried, "notes/zq4711.txt": b"ill"})
    kept = [Item("1", 1, "Names the outlier.")]
    with open_gradebook(old) as book:
        save_rubric(book, "ps1", "ps1/which_score", [*kept, Item("2", 1, "As zq@example.edu has.")])
        book.commit()
    secret, before = course_secret(old), snapshot(old.root)

    printed, new = next_year(old, "--start", "2026-02-09")
    assert snapshot(old.root) == before and "notes, " in printed
    paths = list(new.root.rglob("*"))
    everything = b"\n".join(bytes(p) + (p.read_bytes() if p.is_file() else b"") for p in paths)
    for word in ",".join(CLASS).split(","):
        assert word.encode() not in everything
    assert all((new.root / path).read_bytes() == content for path, content in mine.items())
    assert b"Our campus plant" in everything and new.limits.files == 7
    assert (new.release / "ps1" / "ps1.ipynb").is_file()
    with open_gradebook(new) as book:
        assert rubrics(book, "ps1") == {"ps1/which_score": kept} and not students(book)
        assert deadlines(new, book, "ps1").extensions == {}
    term = read_term(new)
    assert term.late.slip_days == 4 and "# Mine." in term.file.text
    assert term.due("ps1") == datetime(2026, 2, 23, 22, 59, 59)
    assert term.due("ps3") == datetime(2026, 4, 3, 16)  # Still at 18:00, in summer time now.
    old_secret, fresh = (secret_in(read_notebook(c.root / PROJECT)) for c in (old, new))
    assert re.fullmatch(r'secret="[0-9a-f]{32}"', fresh) and course_secret(new) != secret
    assert old_secret[8:-1].encode() not in everything
    assert (new.root / VERSION_FILE).read_bytes() == (old.root / VERSION_FILE).read_bytes()
    assert "nothing to do" in mlcourse(new, "upgrade")


@pytest.mark.slow
def test_a_stored_term_gets_the_file_and_its_dates_a_year_later(stored_term):
    with open_gradebook(stored_term) as book:
        due = deadlines(stored_term, book, "ps1").due
    _, new = next_year(stored_term)
    with open_gradebook(new) as book:
        dates = deadlines(new, book, "ps1")
    assert ((dates.due - due).days, dates.extensions) == (364, {})
    assert (new.root / "term.toml").is_file() and not new.submitted.exists()


def test_a_file_that_names_a_student_stops_it(course):
    write(course.source, {"a/hints.md": b"Think.\nThanks to SIMULATED, Ben."})
    with pytest.raises(CourseError, match=r"source/a/hints\.md, line 2, names ben"):
        next_year(course)
    assert list(course.root.parent.iterdir()) == [course.root]
    _, new = next_year(course, "--allow", "source/a/hints.md")
    assert read_term(new).due("a") == datetime(2026, 3, 27, 17)
    with pytest.raises(CourseError, match="not empty"):
        next_year(course)


def test_two_years_never_share_a_gradebook(course):
    course = configure(course, f"c.CourseDirectory.db_url = {course.db_url!r}")
    with pytest.raises(CourseError, match=r"c\.CourseDirectory\.db_url .* both years"):
        next_year(course)
    assert list(course.root.parent.iterdir()) == [course.root]
