import openpyxl
import pytest

from classroom.course.errors import CourseError
from classroom.gradebook.opening import open_gradebook
from classroom.intake.roster import load_roster
from classroom.lms.class_list import Columns
from tests.classroom.courses import mlcourse

PLAIN = "id,first name,last name,email\n007,Inês,Castaño,ines@x.edu\n012,Bo,de Berg,bo@x.edu\n"
STUDENTS = {
    "007": ("Inês", "Castaño", "ines@x.edu"),
    "012": ("Bo", "de Berg", "bo@x.edu"),
}
CANVAS = (
    "Student,ID,SIS User ID,SIS Login ID,Section,ps1 (51),Current Score\n"
    ",,,,,Manual Posting,\n"
    "    Points Possible,,,,,24.00,(read only)\n"
    '"Castaño, Inês",71,007,ines@x.edu,A,,\n'
    '"de Berg, Bo",72,012,bo@x.edu,A,,\n'
    f'"Student, Test",99,,{"3f" * 20},A,,\n'
)
WORKSHEET = (
    "Identifier,Full name,Email address,Status,Grade,Maximum grade,Last modified (grade)\n"
    "Participant 31,Inês Castaño,Ines@x.edu,No submission,,100.00,-\n"
    "Participant 32,Bo de Berg,bo@x.edu,No submission,,100.00,-\n"
)


def load(course, text, **columns):
    path = course.root / "list.csv"
    path.write_bytes(text if isinstance(text, bytes) else text.encode())
    return load_roster(course, path, Columns(**columns))


def students(course):
    with open_gradebook(course) as book:
        return {s.id: (s.first_name, s.last_name, s.email) for s in book.rows("student")}


@pytest.mark.parametrize(
    "text",
    [
        PLAIN,
        "\ufeff" + PLAIN.replace(",", ";").replace("\n", "\r\n"),
        "Machine learning, spring\n\n" + PLAIN.replace("\n012", "\n,,,\n\n012"),
        PLAIN.replace("id,first name,last name,email", " STUDENT_ID ,FirstName,Surname,E-mail"),
        PLAIN.replace("id,first name,last name,email", "Matrikelnummer,Vorname,Name,E-Mail"),
        PLAIN.replace("007", '"=""007"""').replace("012", "'012"),
        PLAIN.replace("ê", "e\u0302").replace("de Berg", "de\xa0Berg "),
        'Name\tID\tEmail\n"Castaño, Inês"\t007\tines@x.edu\nde Berg, Bo\t012\tbo@x.edu',
        "First name,Last name,ID number,Email address,Groups\n"
        "Inês,Castaño,007,ines@x.edu,\nBo,de Berg,012,bo@x.edu,\n",
        PLAIN + PLAIN,
        f"```csv\n{PLAIN}```\n",
        CANVAS,
        "SIS Login ID;SIS User ID;ID;Student\n;;;Points Possible\n"
        "ines@x.edu;007;71;Castaño, Inês\nbo@x.edu;012;72;de Berg, Bo\n",
    ],
)
def test_lists_as_people_save_them_give_the_same_students(course, text):
    load(course, text)
    assert students(course) == STUDENTS


def test_a_workbook_keeps_the_leading_zeros_that_it_shows(course):
    book = openpyxl.Workbook()
    for row in [["Class list"], [], *(line.split(",") for line in PLAIN.splitlines())]:
        book.active.append(row)
    book.active["A4"].value, book.active["A4"].number_format = 7, "000"
    book.save(course.root / "list.xlsx")
    load_roster(course, course.root / "list.xlsx")
    assert students(course) == STUDENTS


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("../up,A,B,", "cannot name a folder"),
        (".hidden,A,B,", "cannot name a folder"),
        ("a*,A,B,", "cannot name a folder"),
        ("NUL,A,B,", "Windows reserves"),
        ("007,Someone,Else,", "on line 2 too"),
        ("1.23457E+11,A,B,", "a spreadsheet turned"),
        (",A,B,a@x.edu", "no id"),
        ("013,A,B,INES@x.edu", "007 on line 2 has the email"),
        ("013,A,B,a@x.edu,more", "more cells than the header"),
        ('013,"A,"Berg,a@x.edu', "a quotation mark"),
        ("013,A,Berg,Jr", "no email address"),
        ("Total,2,,", "looks like a note"),
    ],
)
def test_a_bad_row_is_named_and_nothing_is_loaded(course, row, message):
    with pytest.raises(CourseError, match=f"list.csv, line 4: .*{message}"):
        load(course, PLAIN + row)
    assert students(course) == {}


def test_a_total_below_a_canvas_sheet_is_no_student(course):
    with pytest.raises(CourseError, match="line 7"):
        load(course, CANVAS + "Total,,,,,41,\n")


def test_ids_that_differ_only_in_case_or_zeros_are_refused(course):
    with pytest.raises(CourseError, match=r"line 3: .*line 2 differ only in case"):
        load(course, "id\nada\nAda\n")
    load(course, "id\nada\n007\n")
    with pytest.raises(CourseError, match=r"line 2: .*letter case"):
        load(course, "id\nADA\n")
    with pytest.raises(CourseError, match=r"line 2: .*leading zeros"):
        load(course, "id\n7\n")
    assert set(students(course)) == {"ada", "007"}


def test_unclear_columns_must_be_named(course):
    text = "ID,Student number,Who\n1,s7,Ada Berg\n2,s8,Bo Ito\n"
    with pytest.raises(CourseError, match=r"line 1: 'ID', 'Student number' .*--id-column"):
        load(course, text)
    with pytest.raises(CourseError, match="add a header"):
        load(course, "s7,Ada,Berg\ns8,Bo,Ito\n")
    load(course, text, id="student number", name="Who")
    assert students(course) == {"s7": ("Ada", "Berg", None), "s8": ("Bo", "Ito", None)}


def test_another_encoding_gets_advice_that_a_command_can_follow(course):
    with pytest.raises(CourseError, match="CSV UTF-8") as refusal:
        load(course, PLAIN.encode("cp1252"))
    assert "encoding=" not in str(refusal.value) and "--encoding cp1252" in str(refusal.value)


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_a_list_that_excel_saved_is_read_with_its_encoding(course, encoding):
    (course.root / "list.csv").write_bytes(PLAIN.encode(encoding))
    mlcourse(course, "roster", "list.csv", "--encoding", encoding)
    assert students(course) == STUDENTS


@pytest.mark.parametrize("shown", ["Participant 31", "Participant 31 (Inês Castaño)"])
def test_a_blind_worksheet_overwrites_no_name(course, shown):
    load(course, PLAIN)
    load(course, WORKSHEET.replace("Inês Castaño", shown))
    assert students(course)["007"][:2] == STUDENTS["007"][:2]


def test_loading_again_updates_and_never_deletes(course):
    load(course, PLAIN)
    again = load(course, "id,first name,last name\n007,Inês,Ito\n020,Inês,Ito\n")
    assert (again.added, again.updated, again.absent) == (["020"], ["007"], ["012"])
    assert students(course) == STUDENTS | {
        "007": ("Inês", "Ito", "ines@x.edu"),
        "020": ("Inês", "Ito", None),
    }


@pytest.mark.parametrize("sheet", [CANVAS, CANVAS.replace(",0", ",X0"), WORKSHEET])
def test_an_lms_sheet_finds_the_students_of_an_earlier_list(course, sheet):
    load(course, PLAIN)
    assert load(course, sheet).added == []
    assert {key: value[:2] for key, value in students(course).items()} == {
        key: value[:2] for key, value in STUDENTS.items()
    }


@pytest.mark.parametrize(
    "text",
    [
        WORKSHEET,
        "Identificativo,Nome,Indirizzo email,Stato,Valutazione,Voto massimo,Ultima modifica\n"
        'Partecipante 31,Inês Castaño,ines@x.edu,-,,"100,00",-\n'
        'Partecipante 32,Bo de Berg,bo@x.edu,-,,"100,00",-\n',
        "ID,Vollständiger Name,E-Mail-Adresse,Status,Bewertung,Bestwertung\n"
        'Teilnehmer/in31,Inês Castaño,ines@x.edu,-,,"100,00"\n'
        'Teilnehmer/in32,Bo de Berg,bo@x.edu,-,,"100,00"\n',
    ],
)
def test_a_participant_number_never_becomes_an_id(course, text):
    load(course, text)
    assert set(students(course)) == {"ines@x.edu", "bo@x.edu"}
    assert students(course)["ines@x.edu"][:2] == ("Inês", "Castaño")
