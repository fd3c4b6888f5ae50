"""`term.toml`, its mistakes, and each student's deadline."""

import io
import zipfile
from datetime import UTC, date, datetime, timedelta

import icalendar
import pytest
from nbgrader.api import Gradebook

from classroom.course.errors import CourseError
from classroom.course.folder import Course
from classroom.course.term_dates import Delay, Weeks, utc_now
from classroom.course.term_reading import read_term, term_in
from classroom.course.zones import named_zone
from classroom.gradebook.deadlines import deadlines
from classroom.gradebook.open_deadlines import require_deadlines_passed
from classroom.gradebook.opening import open_gradebook
from classroom.publish.new_course import init_course, shipped_course
from classroom.publish.site.building import build_site
from tests.classroom.authoring import cell
from tests.classroom.courses import configure, marks_of, mlcourse, snapshot
from tests.classroom.publish.upgrading.versions import notebook, write
from tests.classroom.term.small_term import (
    DUE,
    POLICY,
    START,
    hand_in,
    sheet,
    starting,
    write_policy,
)

PARIS, DAY = named_zone("Europe/Paris"), timedelta(days=1)
EVENING = "[grades]", '[sections.Evening]\nall = "+2 days"\nb = "week 2 Sunday"\n[grades]'


def dates(course, name="a"):
    with open_gradebook(course) as book:
        return deadlines(course, book, name)


def text_of(course):
    return (course.root / "term.toml").read_text()


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("version = 1", "version = 2", "newer mlcourse"),
        ("timezone", "timezon", "Did you mean timezone"),
        ("Europe/Paris", "CET", "no time zone"),
        (str(START), "17/03/2025", "no day"),
        ("[late]", "[lates]", "Did you mean late"),
        ("slip_days = 2", "slipdays = 2", "Did you mean slip_days"),
        ("slip_days = 2", "slip_days = 1.5", "whole number"),
        ("slip_days = 2", "slip_days = true", "number from 0"),
        ("cap_percent = 30", "cap_percent = 30%", "no unit"),
        ("cap_percent = 30", "cap_percent = -1", "number from 0"),
        ("cap_percent = 30", "cap_percent = nan", "number from 0"),
        ("cap_percent = 30", "cap_percent = 1e999999999", "number from 0"),
        ("b = { weight", "b = { wieght", "Did you mean weight"),
        ("b = { weight = 20, ", "b = { ", "needs a weight"),
        ("c = { weight = 20, due", 'c = { out = "week 5", weight = 20, due', "before it is out"),
        ('"week 4"', '"week 4 Fryday"', "no day of the week"),
        ('"week 4"', '"2025-02-30"', "no date"),
        ('"week 4"', '"03/04/2025"', "no date"),
        ('"week 4"', '"week 2 Sunday 02:30"', "clocks change"),
        ("[quizzes]", "e = { weight = 0 }\n[quizzes]", "no assignment in source/"),
        ("a-quiz", "a_quiz", "Did you mean a-quiz"),
        ("exam = ", "d = ", "is an assignment"),
        ("exam = ", "b = ", "is taken"),
        ("lowest = 1", "lowest = 3", "leaves none"),
        ('of = [\n  "a"', 'of = ["aa"', "no part with a weight"),
        ('of = [\n  "a"', 'of = ["b"', "listed twice"),
        ("B = 80", "B = 90", "same boundary"),
        ("B = 80", "1.3 = 80", "quotation marks"),
        ("B = 80", "A = 80", "comes once"),
        ("[grades]\nA = 90", "[grades] \nA = 9", "out of order"),
        ("[grades]", "[sections]\nx = { e = 1 }\n[grades]", "no lecture, assignment"),
    ],
)
def test_a_mistake_is_named_with_its_line(small_course, old, new, words):
    text = POLICY.replace(old, new)
    pairs = zip(POLICY.split("\n"), text.split("\n"), strict=False)
    line = next(n for n, (a, b) in enumerate(pairs, start=1) if a != b) + ("sections" in new)
    for ending in ("\n", "\r\n"):
        with pytest.raises(CourseError, match=rf"^term\.toml, line {line}: .*{words}"):
            term_in(small_course, text.replace("\n", ending))


def test_a_mistake_changes_nothing(course):
    write_policy(course, "weight = 30", "weight = 3")
    before = snapshot(course.root)
    for command in ("excuse a ann", "due a 2025-04-01", "marks --all", "handout", "grade a"):
        with pytest.raises(CourseError, match=r"line 5: .* add up to 73, not 100"):
            mlcourse(course, *command.split())
    assert snapshot(course.root) == before


@pytest.mark.parametrize(
    ("typed", "utc"),
    [
        ("week 1", "2025-03-19 22:59:59"),
        ("Week 1, Mon 9:00", "2025-03-24 08:00"),
        ("week 2 monday 09:00", "2025-03-31 07:00"),
        ("week 3", "2025-04-09 21:59:59"),
        (date(2025, 4, 1), "2025-04-01 21:59:59"),
        (datetime(2025, 4, 1, 12, tzinfo=UTC), "2025-04-01 12:00"),
        ("2025-10-26 02:30+01:00", "2025-10-26 01:30"),
    ],
)
def test_weeks_run_from_the_start_past_breaks_and_clock_changes(typed, utc):
    assert Weeks(date(2025, 3, 19), PARIS, [2]).read(typed).utc == datetime.fromisoformat(utc)


def test_days_keep_the_clock_and_hours_are_hours():
    assert Delay.read("+2 days").after(DUE["a"], PARIS) == DUE["a"] + timedelta(hours=47)
    assert Delay.read("48h").after(DUE["a"], PARIS) == DUE["a"] + timedelta(hours=48)


def test_the_shipped_plan_needs_only_a_start(tmp_path):
    init_course(tmp_path)
    course = Course.at(tmp_path)
    assert read_term(course) is None
    write_policy(course, 'start = ""', "start = 2027-02-01", text="\ufeff" + text_of(course))
    term = read_term(course)
    assert term.due("project") == datetime(2027, 4, 20, 11, 59, 59)  # Monday has ended everywhere.
    assert set(course.assignments()) <= term.parts.keys() and len(term.lectures) == 10
    # Its examples hold too, once they are switched on.
    examples = "# exam = ", "exam = ", "weight = 30", "weight = 0", "# [sec", "[sec", "# all", "all"
    write_policy(course, *examples, "# project =", "project =", text=text_of(course))
    assert read_term(course).sections["Evening"]["ps1"].utc == term.due("ps1") + 2 * DAY


def test_the_manuals_example_holds(tmp_path, repository):
    init_course(tmp_path)
    text = (repository / "docs" / "term.md").read_text("utf-8").split("```toml")[1].split("```")[0]
    assert term_in(Course.at(tmp_path), text).due("ps1") == datetime(2027, 2, 19, 17)


def test_without_a_start_the_file_changes_no_mark(stored_term):
    def marks():
        return {s: mark.to_json() for s, mark in marks_of(stored_term).items()}

    before = marks()
    assert before["late"]["late_penalty"] > 0
    write(stored_term.root, {"term.toml": (shipped_course() / "term.toml").read_bytes()})
    assert marks() == before


def test_due_writes_the_file_and_nbgrader_has_a_copy(course):
    write_policy(course, '"week 2 Friday 18:00"', '"week 2 Friday 18:00", out = "week 2 Friday"')
    mlcourse(course, "due", "a", "2025-03-27 12:00")
    assert read_term(course).parts["a"].out is None
    write_policy(course)
    mlcourse(course, "due", "a", "2025-03-27 12:00")
    assert text_of(course) == POLICY.replace("week 2 Friday 18:00", "2025-03-27 12:00")
    mlcourse(course, "due", "d", "week 5 Friday")
    assert dates(course, "d").due == datetime(2025, 4, 18, 21, 59, 59)
    with Gradebook(course.db_url) as book:
        assert book.find_assignment("a").duedate == datetime(2025, 3, 27, 11)
    write_policy(course)
    assert dates(course).due == DUE["a"] and dates(course, "d").due is None
    with pytest.raises(CourseError, match="no day of the week"):
        mlcourse(course, "due", "a", "week 2 Fryday")
    assert text_of(course) == POLICY
    assert "no due date" in mlcourse(course, "due", "a", "--clear")


def test_a_date_typed_in_formgrader_is_refused_with_both_named(course):
    with Gradebook(course.db_url) as book:
        book.update_or_create_assignment("a", duedate="2025-03-01 12:00:00 UTC")
    with pytest.raises(CourseError, match=r"line 6: .*28 March.*gradebook has Saturday 1 March"):
        mlcourse(course, "marks", "--all")
    mlcourse(course, "due", "a", "2025-03-01 13:00")
    assert dates(course).due == datetime(2025, 3, 1, 12)


def test_starting_the_term_moves_the_gradebooks_dates_into_the_file(course):
    write_policy(course, str(START), "")
    mlcourse(course, "due", "a", "2025-03-20 12:00")
    assert dates(course, "b").due is None and "2025" not in text_of(course)
    hand_in(course, "b", {"ann": 20}, DUE["b"] + DAY)
    assert "what lateness costs in: b of ann\n" in mlcourse(course, "term", "--start", START)
    assert text_of(course) == POLICY.replace("week 2 Friday 18:00", "2025-03-20 12:00")
    assert dates(course, "b").due == DUE["b"]


@pytest.mark.parametrize(
    "setting",
    [
        "c.Course.timezone = 'Asia/Tokyo'",
        "c.LatePolicy.percent_per_day = 25",
        "c.LateSubmissionPlugin.penalty_method = 'zero'",
    ],
)
def test_a_setting_that_disagrees_with_the_file_is_refused(course, setting):
    name = setting.split(".")[1]
    with pytest.raises(CourseError, match=rf"term\.toml, line \d+: .*c\.{name}.*nbgrader_config"):
        read_term(configure(course, setting))


def test_the_settings_count_where_the_file_is_silent(course):
    write_policy(course, 'timezone = "Europe/Paris"', "", "percent_per_day = 10", "")
    course = configure(course, "c.Course.timezone = 'UTC'", "c.LatePolicy.percent_per_day = 25")
    hand_in(course, "a", {"ann": 20}, datetime(2025, 3, 28, 18, 1))
    assert marks_of(course, "a")["ann"].points == 15


def test_sections_accommodations_extensions_and_groups(course):
    write_policy(course, *EVENING)
    with pytest.raises(CourseError, match="no student is in the section 'Evening'"):
        dates(course)
    rows = "id,Section", "ann,Day and evening", "ben,Evening", "cem,Day", "dee,Late evening"
    mlcourse(course, "sections", sheet(course, *rows))
    mlcourse(course, "accommodate", "ben", "cem", "+48 hours")
    hand_in(course, "a", dict.fromkeys(["ann", "ben", "cem"], 20), DUE["a"] + 3 * DAY)

    def hours(name="a"):
        found = dates(course, name)
        return [
            (found.of(s) - DUE[name]) / timedelta(hours=1) for s in ("ann", "ben", "cem", "dee")
        ]

    assert hours() == [47, 95, 48, 0] and hours("b") == [-24, 24, 48, 0]
    for _ in range(2):
        mlcourse(course, "extend", "a", "cem", "dee", "+1", "day")
        assert hours() == [47, 95, 72, 24]
    with pytest.raises(CourseError, match="no extension"):
        mlcourse(course, "extend", "a", "ann", "ben", "2025-03-31 12:00")
    with Gradebook(course.db_url) as book:
        late = {s.student_id: s.total_seconds_late for s in book.assignment_submissions("a")}
    assert late == {"ann": 25 * 3600, "ben": 0, "cem": 0}
    # nbgrader's copy of a date must not outlive its cause.
    mlcourse(course, "accommodate", "ben", "--clear")
    write_policy(course)
    assert hours() == [0, 0, 72, 24]
    mlcourse(course, "groups", "b", sheet(course, "id,group", "cem,x", "dee,x"))
    assert hours("b") == [0, 0, 48, 48]


@pytest.mark.parametrize(
    ("changes", "days"),
    [
        ((), 5),
        (("cutoff_days = 5", ""), 4),  # Two slip days, and two before the penalty is at its cap.
        (("cutoff_days = 5", "", "cap_percent = 30", ""), 11),
        (("cap_percent = 30", "", "per_day = 10", "per_day = 50"), 3),
    ],
)
def test_work_earns_something_until_it_closes(course, changes, days):
    write_policy(course, *changes)
    assert dates(course).closes("ann") == DUE["a"] + days * DAY


def test_the_handout_and_the_site_have_the_calendar_and_no_student(course):
    lectures = '[lectures]\n01-past = "week 1"\n02-future = "week 9 10:00"\n[late]  # ann is ill'
    write_policy(course, *starting(1), *EVENING, "[late]", lectures)
    names = "00-undated", "01-past", "02-future"
    write(course.lectures, {f"{n}.ipynb": notebook(cell("question", "q", f"# {n}")) for n in names})
    mlcourse(course, "sections", sheet(course, "id,section", "ben,Evening"))
    mlcourse(course, "accommodate", "ann", "+3 days")
    mlcourse(course, "handout", "--so-far")
    with zipfile.ZipFile(io.BytesIO(next(course.root.glob("handouts/*")).read_bytes())) as archive:
        files = {name.split("/", 1)[1]: archive.read(name) for name in archive.namelist()}
    assert [n for n in files if n.startswith("course/")] == [f"course/{n}.ipynb" for n in names[:2]]
    assert "term.toml" not in files and b"with the lowest 1 dropped" in files["calendar.html"]
    for name in (name for name in files if name.startswith("calendar")):
        assert not any(word in files[name] for word in (b"ann", b"ben", b"Simulated", b"3 days"))
    usual, evening = (
        {
            str(e["summary"]).split(": ", 1)[1]: e.start
            for e in icalendar.Calendar.from_ical(c).events
        }
        for c in (files["calendar.ics"], files["calendar-1-evening.ics"])
    )
    assert len(usual) == 7 and usual["Lecture 01-past"] == date.fromisoformat(starting(1)[1])
    assert usual["a is due"] == dates(course).due.replace(tzinfo=UTC)
    assert evening["a is due"] == dates(course).of("ben").replace(tzinfo=UTC) > usual["a is due"]

    with pytest.MonkeyPatch.context() as patch:  # These lectures have no code for a kernel to run.
        patch.setattr("classroom.publish.site.building.run_lecture", lambda *_: [])
        site = build_site(course, {}, lambda *_: None, so_far=True).parent
    assert [path.stem for path in sorted(site.glob("0*.html"))] == list(names[:2])
    assert (site / "calendar.ics").read_bytes() == files["calendar.ics"]
    assert "a is due" in (site / "calendar.html").read_text()
    assert 'href="calendar.html"' in (site / "index.html").read_text()


def test_an_assignment_is_out_from_its_day(course):
    write_policy(course, *starting(1), "b = { ", 'b = { out = "week 1", ')
    assert [name for name in "bcd" if read_term(course).is_out(name)] == ["b"]


@pytest.mark.parametrize(
    "rules",
    [
        ("slip_days = 2", "slip_days = 0"),
        ("cutoff_days = 5", "", "days = 2", "days = 5", "per_day = 10", "per_day = 0"),
        ("cutoff_days = 5", "", "days = 2", "days = 3"),  # The penalty is at its cap on day 6.
    ],
)
def test_solutions_wait_for_the_cutoff_for_slip_days_and_for_the_cap(course, rules):
    """Each set of rules keeps the work open for five days."""
    due = f"{utc_now() - 6 * DAY:%F %H:%M}Z"
    write_policy(course, "week 2 Friday 18:00", due, *rules)
    mlcourse(course, "accommodate", "ben", "+48 hours")
    with pytest.raises(CourseError, match=r"still open.*\n.*: ben\nNothing was written"):
        mlcourse(course, "solutions", "a")
    mlcourse(course, "accommodate", "ben", "--clear")
    with open_gradebook(course) as book:
        require_deadlines_passed(course, book, "a", no_deadline=False)
