from datetime import UTC

from classroom.lms import moodle
from classroom.lms.sheets import read_sheet, readings, with_cells


def test_only_the_named_cells_of_a_file_change(tmp_path):
    before = 'id,note,grade\r\n1,"a,\r\n""b""",\r\n2,12" pipe,"3"\n3\r4,x,7'
    (path := tmp_path / "t.csv").write_bytes(before.encode())
    after = with_cells(read_sheet(path), {2: {2: "1,5"}, 4: {2: "4"}, 5: {2: "5"}}).decode()
    assert after == 'id,note,grade\r\n1,"a,\r\n""b""","1,5"\r\n2,12" pipe,"4"\n3,,5\r4,x,7'


def test_a_number_with_an_exponent_has_no_thousands():
    assert readings("2.400E+01") == [24] and readings("2.400") == [2.4, 2400]


def test_a_reordered_worksheet_does_not_take_the_hand_in_for_the_due_date(tmp_path):
    (path := tmp_path / "t.csv").write_text(
        "Last modified (submission),Maximum grade,Grade,Identifier\n"
        '"12 March 2027, 5:10 PM",100.00,,Participant 31\n'
    )
    dates = moodle.dates(read_sheet(path), UTC)[2]
    assert dates.handed_in.day == 12 and dates.due is None
