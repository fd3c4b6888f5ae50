import struct
import subprocess
import zipfile
from dataclasses import replace
from datetime import datetime

import pytest

from classroom.course.errors import CourseError
from classroom.intake.collect import collect
from classroom.intake.roster import load_roster
from classroom.simulation.downloads import (
    write_canvas_sheet,
    write_canvas_zip,
    write_moodle_worksheet,
    write_moodle_zip,
)
from classroom.simulation.students import SimulatedStudent
from tests.classroom.courses import configure, mlcourse

CLASS = [
    SimulatedStudent("s1", "Ada", "Berg", 71, b"first Ada"),
    SimulatedStudent("s2", "Ada", "Berg", 72, b"second Ada"),
    SimulatedStudent("s3", "Inês", "O'Dvořák", 73, b"Ines"),
    SimulatedStudent("s4", "Bo", "Ito", 74, None),
]
WORK = {"s1": b"first Ada", "s2": b"second Ada", "s3": b"Ines"}


@pytest.fixture
def listed(course, tmp_path):
    """A course whose roster is a plain list, which knows nothing of an LMS's numbers."""
    rows = "".join(f"{s.id},{s.first_name},{s.last_name},{s.id}@example.edu\n" for s in CLASS)
    (tmp_path / "list.csv").write_text(f"id,first name,last name,email\n{rows}", encoding="utf-8")
    load_roster(course, tmp_path / "list.csv")
    return course


def zipped(path, files, day=1):
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in files.items():
            member = zipfile.ZipInfo(name, (2027, 3, day, 12, 0, 0))
            archive.writestr(member, content, zipfile.ZIP_DEFLATED)
    return path


def work(course):
    return {p.parts[-3]: p.read_bytes() for p in course.submitted.glob("*/ps1/ps1.ipynb")}


def earlier(course):
    return sorted(p.read_bytes() for p in course.root.glob("superseded/*/ps1/*/ps1.ipynb"))


def times(course):
    return {p.parts[-3]: p.read_text() for p in course.submitted.glob("*/ps1/timestamp.txt")}


def snapshot(folder):
    files = (p for p in folder.rglob("*") if p.is_file() and ".mlcourse" not in p.parts)
    return {p: (p.read_bytes(), p.stat().st_mtime_ns) for p in files}


@pytest.mark.parametrize("unzipped", [False, True])
def test_canvas_matches_by_its_ids_and_a_second_run_changes_nothing(course, tmp_path, unzipped):
    load_roster(course, write_canvas_sheet(tmp_path / "sheet.csv", CLASS, {"ps1": 24}))
    stranger = SimulatedStudent("s9", "Bo", "Ito", 99, b"another Bo")
    path = write_canvas_zip(tmp_path / "a.zip", [*CLASS, stranger], "ps1", late=["s2"])
    if unzipped:
        with zipfile.ZipFile(path) as archive:
            archive.extractall(tmp_path / "downloads" / "submissions")
        path = tmp_path / "downloads"
    result = collect(course, "ps1", path)
    assert work(course) == WORK
    assert [name.split("/")[-1] for name in result.unmatched] == ["itobo_99_900099_ps1.ipynb"]
    assert (result.missing, result.late_without_time, times(course)) == (["s4"], ["s2"], {})
    before = snapshot(course.root)
    assert set(collect(course, "ps1", path).outcomes.values()) == {"unchanged"}
    assert snapshot(course.root) == before


def test_without_a_roster_canvas_ids_serve_and_a_later_sheet_names_them(course, tmp_path):
    collect(course, "ps1", write_canvas_zip(tmp_path / "a.zip", CLASS, "ps1"))
    assert work(course) == {"71": b"first Ada", "72": b"second Ada", "73": b"Ines"}
    loaded = load_roster(course, write_canvas_sheet(tmp_path / "sheet.csv", CLASS, {"ps1": 24}))
    assert (loaded.updated, loaded.added) == (["71", "72", "73"], ["s4"])


@pytest.mark.parametrize("lms", ["canvas", "moodle folders", "moodle flat"])
def test_namesakes_wait_for_the_sheet(listed, tmp_path, lms):
    if lms == "canvas":
        path = write_canvas_zip(tmp_path / "a.zip", CLASS, "ps1")
        sheet = write_canvas_sheet(tmp_path / "sheet.csv", CLASS, {"ps1": 24})
    else:
        path = write_moodle_zip(tmp_path / "a.zip", CLASS, "ps1", folders="folders" in lms)
        sheet = write_moodle_worksheet(tmp_path / "sheet.csv", CLASS, "ps1")
    result = collect(listed, "ps1", path)
    assert (work(listed), result.by_name) == ({"s3": b"Ines"}, ["s3"])
    assert list(result.unmatched.values()) == ["several students have this name; try --sheet"] * 2
    result = collect(listed, "ps1", path, sheet=sheet)
    assert (work(listed), result.by_name, result.unmatched) == (WORK, [], {})


def test_one_namesake_alone_is_not_guessed(listed, tmp_path):
    result = collect(listed, "ps1", write_moodle_zip(tmp_path / "a.zip", CLASS[1:2], "ps1"))
    assert (work(listed), len(result.unmatched)) == ({}, 1)


def test_another_assignments_worksheet_matches_nobody(listed, tmp_path):
    path = write_moodle_zip(tmp_path / "a.zip", CLASS, "ps1")
    sheet = write_moodle_worksheet(tmp_path / "sheet.csv", CLASS, "ps2")
    assert len(collect(listed, "ps1", path, sheet=sheet).unmatched) == 3
    assert work(listed) == {}


def test_a_worksheet_gives_the_roster_and_the_times(course, tmp_path):
    path = write_moodle_zip(tmp_path / "a.zip", CLASS, "ps1")
    assert "give --sheet" in next(iter(collect(course, "ps1", path).unmatched.values()))
    handed_in = {"s1": datetime(2027, 3, 13, 23, 30), "s2": datetime(2027, 3, 14, 12, 5)}
    sheet = write_moodle_worksheet(tmp_path / "sheet.csv", CLASS, "ps1", handed_in=handed_in)
    assert "--timezone" in collect(course, "ps1", path, sheet=sheet).notes[-1]
    assert (work(course), times(course)) == (WORK, {})
    collect(course, "ps1", path, sheet=sheet, timezone="America/New_York")
    # The clocks went forward between the two.
    in_utc = {"s1": "2027-03-14 04:30:00.000000 UTC", "s2": "2027-03-14 16:05:00.000000 UTC"}
    assert times(course) == in_utc
    assert "--force" in collect(course, "ps1", path, sheet=sheet, timezone="UTC").notes[0]
    assert times(course) == in_utc
    collect(course, "ps1", path, sheet=sheet, timezone="UTC", force=True)
    assert times(course)["s1"] == "2027-03-13 23:30:00.000000 UTC"


def test_a_worksheet_in_an_unlisted_language_is_read_by_its_shape(listed, tmp_path):
    (tmp_path / "sheet.csv").write_text(
        "Identificativo,Nome,Indirizzo,Stato,Valutazione,Massimo,Modificabile,Consegna,Voto\n"
        'Partecipante 5,Ada Berg,s2@example.edu,Ok,,"30,00",Sì,"venerdì, 5 marzo 2027, 23:10",-\n',
        encoding="utf-8",
    )
    path = zipped(tmp_path / "a.zip", {"Ada Berg_5_assignsubmission_file_/mio.ipynb": b"ciao"})
    collect(listed, "ps1", path, sheet=tmp_path / "sheet.csv", timezone="Europe/Rome")
    assert work(listed) == {"s2": b"ciao"}
    assert times(listed) == {"s2": "2027-03-05 22:10:00.000000 UTC"}


@pytest.mark.parametrize("order", [(0, 1, 0), (1, 0, 1), (1, 0, 0)])
@pytest.mark.parametrize("lms", ["canvas", "moodle"])
def test_the_latest_upload_wins_in_any_order_and_the_earlier_is_kept(listed, tmp_path, order, lms):
    for attempt in order:
        content = [b"draft", b"final"][attempt]
        path = tmp_path / f"{attempt}.zip"
        if lms == "canvas":
            write_canvas_zip(path, [replace(CLASS[3], work=content)], "ps1", attempt=attempt)
        else:
            zipped(path, {"Bo Ito_5_assignsubmission_file/ps1.ipynb": content}, day=1 + attempt)
        collect(listed, "ps1", path)
    assert (work(listed), earlier(listed)) == ({"s4": b"final"}, [b"draft"])
    collect(listed, "ps1", tmp_path / "0.zip", force=True)
    assert work(listed) == {"s4": b"draft"}
    assert b"final" in earlier(listed)


def test_two_attempts_in_one_canvas_zip_and_git_ignores_the_earlier(listed, tmp_path):
    files = {
        "itobo_LATE_74_1000_ps1-1.ipynb": b"final",
        "itobo_74_999_ps1.ipynb": b"draft",
        "itobo_74_998_data_1_2_a.csv": b"1,2",
    }
    for _ in range(2):
        result = collect(listed, "ps1", zipped(tmp_path / "a.zip", files))
        assert (work(listed), earlier(listed)) == ({"s4": b"final"}, [b"draft"])
    assert (listed.submitted / "s4/ps1/data_1_2_a.csv").read_bytes() == b"1,2"
    assert result.late_without_time == ["s4"]
    subprocess.run(["git", "init", "-q"], cwd=listed.root, check=True)
    status = subprocess.check_output(["git", "status", "--short"], cwd=listed.root, text=True)
    assert "source/" in status
    assert "superseded" not in status


def test_collecting_again_leaves_a_file_that_the_instructor_mended(listed, tmp_path):
    path = zipped(tmp_path / "a.zip", {"s1.ipynb": b"cut o", "s2.ipynb": b"whole"})
    collect(listed, "ps1", path)
    (listed.submitted / "s1/ps1/ps1.ipynb").write_bytes(b"mended")
    collect(listed, "ps1", path)
    assert work(listed)["s1"] == b"mended"


def test_a_student_cannot_date_their_own_work(listed, tmp_path):
    names = ("ps1.ipynb", "timestamp.txt", "TIMESTAMP.TXT")
    files = {f"Bo Ito_5_assignsubmission_file/{name}": b"2001-01-01" for name in names}
    collect(listed, "ps1", zipped(tmp_path / "a.zip", files))
    assert [path.name for path in (listed.submitted / "s4/ps1").iterdir()] == ["ps1.ipynb"]


@pytest.mark.parametrize("has_roster", [True, False])
@pytest.mark.parametrize(
    "layout",
    [
        "{}.ipynb",
        "all/ps1_{}.ipynb",
        "{}-ps1 (1).ipynb",
        "{}/my work.ipynb",
        "a/b/{}/ps1/ps1.ipynb",
    ],
)
def test_a_folder_of_notebooks(request, tmp_path, layout, has_roster):
    course = request.getfixturevalue("listed" if has_roster else "course")
    files = {layout.format(student): content for student, content in WORK.items()}
    for name, content in (files | {"__MACOSX/._s1.ipynb": b"litter"}).items():
        (tmp_path / "in" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "in" / name).write_bytes(content)
    assert collect(course, "ps1", tmp_path / "in").unmatched == {}
    assert (work(course), times(course)) == (WORK, {})


def test_what_cannot_be_matched_is_listed(listed, tmp_path):
    names = ["ps1.ipynb", "s11.ipynb", "notes.txt", "Ada Berg.ipynb", "s1.ipynb", "s1 (1).ipynb"]
    (tmp_path / "in").mkdir()
    for name in [*names, "S3.ipynb", "Ito, Bo.ipynb"]:
        (tmp_path / "in" / name).write_text(name)
    (tmp_path / "in" / "s2.ipynb").symlink_to(listed.source / "ps1" / "ps1.ipynb")
    assert set(collect(listed, "ps1", tmp_path / "in").unmatched) == {*names, "s2.ipynb"}
    assert work(listed) == {"s3": b"S3.ipynb", "s4": b"Ito, Bo.ipynb"}


def test_the_exchange_gives_the_latest_with_its_time(listed):
    inbound = listed.root / "exchange" / "mlcourse" / "inbound"
    sent = {
        "s1+ps1+2027-03-05 10:00:00.000000 UTC+b-_Q": b"final",
        "s1+ps1+2027-03-04 10:00:00.000000 UTC+zzzz": b"draft",
        "s1+ps10+2027-03-06 10:00:00.000000 UTC+aaaa": b"another assignment",
        "s2+ps1+2027-03-04 10:00:00.000000 +0100+aaaa": b"abroad",
        "nobody+ps1+2027-03-04 10:00:00.000000 UTC": b"stranger",
    }
    for name, content in sent.items():
        (inbound / name).mkdir(parents=True)
        (inbound / name / "ps1.ipynb").write_bytes(content)
    (inbound / "s3+ps1+2027-03-04 10:00:00.000000 UTC+link").symlink_to(listed.source / "ps1")
    for _ in range(2):
        result = collect(listed, "ps1")
        assert (work(listed), earlier(listed)) == ({"s1": b"final", "s2": b"abroad"}, [b"draft"])
    assert sorted(name.split("+")[0] for name in result.unmatched) == ["nobody", "s3"]
    assert times(listed) == {
        "s1": "2027-03-05 10:00:00.000000 UTC",
        "s2": "2027-03-04 09:00:00.000000 UTC",
    }


def _with_link(path):
    with zipfile.ZipFile(path, "a") as archive:
        link = zipfile.ZipInfo("s2.ipynb")
        link.external_attr = 0o120777 << 16
        archive.writestr(link, "../source/ps1/ps1.ipynb")


def _with_false_size(path):
    content = bytearray(zipped(path, {"s1.ipynb": b"good", "s2.ipynb": bytes(2**22)}).read_bytes())
    struct.pack_into("<I", content, content.rindex(b"PK\x01\x02") + 24, 10)
    path.write_bytes(content)


def _with(files):
    return lambda path: zipped(path, {"s1.ipynb": b"good"} | files)


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (_with({"s2/../../out.ipynb": b""}), "outside its folder"),
        (_with({"..\\out.ipynb": b""}), "outside its folder"),
        (_with({"/out.ipynb": b""}), "outside its folder"),
        (_with({"C:/out.ipynb": b""}), "outside its folder"),
        (_with_link, "is a link"),
        (_with({"s2.ipynb": bytes(2**21)}), "file_megabytes = 1 "),
        (_with({f"s2/{n}": bytes(2**20) for n in range(3)}), "total_megabytes = 2 "),
        (_with({f"s2/{n}": b"" for n in range(9)}), "files = 9 "),
        (_with_false_size, "not the size it declares"),
        (lambda path: path.write_bytes(path.read_bytes()[:60]), "whole zip"),
    ],
)
def test_a_bad_archive_is_refused_with_nothing_written(course, tmp_path, spoil, message):
    limits = ("total_megabytes = 2", "file_megabytes = 1", "files = 9")
    course = configure(course, *(f"c.Collect.{limit}" for limit in limits))
    spoil(zipped(tmp_path / "a.zip", {"s1.ipynb": b"good"}))
    before = snapshot(tmp_path)
    with pytest.raises(CourseError, match=message):
        collect(course, "ps1", tmp_path / "a.zip")
    assert snapshot(tmp_path) == before
    assert not course.submitted.exists()


def test_file_names_that_cannot_be_written_cost_only_those_files(listed, tmp_path):
    names = ["ps1.ipynb", "data", "data/x.csv", "n" * 300, "what?.txt"]
    result = collect(listed, "ps1", zipped(tmp_path / "a.zip", {f"s1/{n}": b"x" for n in names}))
    assert set(result.unmatched) == {"s1/data/x.csv", "s1/" + "n" * 300}
    kept = {path.name for path in (listed.submitted / "s1/ps1").iterdir()}
    assert kept == {"ps1.ipynb", "data", "what_.txt"}


def test_a_name_with_combining_marks_is_matched_by_its_id(listed, tmp_path):
    load_roster(listed, write_canvas_sheet(tmp_path / "sheet.csv", CLASS, {"ps1": 24}))
    collect(listed, "ps1", zipped(tmp_path / "a.zip", {"शर्माप्रिया_74_911_ps1.ipynb": b"hers"}))
    assert work(listed) == {"s4": b"hers"}


def test_the_exchange_in_a_zone_with_an_abbreviation(listed):
    folder = listed.root / "exchange/mlcourse/inbound/s1+ps1+2027-07-04 10:00:00.000000 PDT+ab"
    folder.mkdir(parents=True)
    (folder / "ps1.ipynb").write_bytes(b"work")
    collect(listed, "ps1")
    assert times(listed) == {"s1": "2027-07-04 17:00:00.000000 UTC"}


def test_a_plain_list_after_a_canvas_download_adds_nobody_twice(course, tmp_path):
    collect(course, "ps1", write_canvas_zip(tmp_path / "a.zip", CLASS, "ps1"))
    (tmp_path / "list.csv").write_text("id,name\ns1,Ada Berg\ns2,Ada Berg\ns3,Ines\ns4,Bo Ito\n")
    with pytest.raises(CourseError, match=r"a second time.*Canvas's gradebook export first"):
        load_roster(course, tmp_path / "list.csv")
    load_roster(course, write_canvas_sheet(tmp_path / "sheet.csv", CLASS, {"ps1": 24}))
    assert load_roster(course, tmp_path / "list.csv").added == []


@pytest.mark.parametrize("known_by", ["its cells", "its name"])
def test_another_assignments_download_is_refused(listed, tmp_path, known_by):
    content = (
        (listed.release / "ps2" / "ps2.ipynb").read_bytes() if known_by == "its cells" else b"{"
    )
    name = "ps2" if known_by == "its name" else "mine"
    wrong = [replace(student, work=content) for student in CLASS[2:]]
    with pytest.raises(CourseError, match="work for ps2, not ps1"):
        collect(listed, "ps1", write_canvas_zip(tmp_path / "a.zip", wrong, name))
    assert work(listed) == {}


def test_each_collect_can_be_undone_and_nothing_is_deleted(listed, tmp_path):
    def state():
        return work(listed), earlier(listed), times(listed)

    first = zipped(tmp_path / "1.zip", {"s1.ipynb": b"one", "s2.ipynb": b"two"})
    second = zipped(tmp_path / "2.zip", {"s1.ipynb": b"stray", "s3.ipynb": b"three"}, day=2)
    collect(listed, "ps1", first)
    mlcourse(listed, "received", "ps1", "s1", "2027-03-01 10:00Z")
    before = state()
    for _ in range(2):  # The second run changes nothing, and so is not the one to undo.
        collect(listed, "ps1", second)
    mlcourse(listed, "collect", "ps1", "--undo")
    assert state() == before
    assert collect(listed, "ps1", first).outcomes == {"s1": "unchanged", "s2": "unchanged"}
    mlcourse(listed, "collect", "ps1", "--undo")
    assert state() == ({}, [], {})
    kept = {path.read_bytes() for path in listed.superseded.rglob("*.ipynb")}
    assert kept == {b"one", b"two", b"stray", b"three"}
    with pytest.raises(CourseError, match="left to undo"):
        mlcourse(listed, "collect", "ps1", "--undo")


def test_undoing_takes_back_the_students_that_a_download_added(course, tmp_path):
    collect(course, "ps1", write_canvas_zip(tmp_path / "a.zip", CLASS, "ps1"))
    mlcourse(course, "collect", "ps1", "--undo")
    assert "0 students" in mlcourse(course, "roster")


def test_forcing_older_work_back_keeps_the_time_that_it_was_given(listed, tmp_path):
    first = zipped(tmp_path / "1.zip", {"s1.ipynb": b"one"})
    collect(listed, "ps1", first)
    mlcourse(listed, "received", "ps1", "s1", "2027-03-01 10:00Z")
    collect(listed, "ps1", zipped(tmp_path / "2.zip", {"s1.ipynb": b"stray"}, day=2))
    collect(listed, "ps1", first, force=True)
    assert (work(listed), times(listed)) == (
        {"s1": b"one"},
        {"s1": "2027-03-01 10:00:00.000000 UTC"},
    )
