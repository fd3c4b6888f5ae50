import csv
import datetime
import io
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from helpers.data import TableError, find_header, read_grid, read_table

CLEAN = "town,price,rooms\nLyon,1234.5,2\nNîmes,-0.25,\n"
EXPECTED = {"town": ["Lyon", "Nîmes"], "price": [1234.5, -0.25], "rooms": [2, np.nan]}
AREAS = [50, 80, 120, 150, 90, 130]
FLATS = "area,rooms\n50,1\n80,2\n120,3\n150,4\n90,2\n130,3\n"


@pytest.fixture
def saved(tmp_path):
    def save(content, encoding="utf-8"):
        if isinstance(content, str):
            (tmp_path / "t.csv").write_bytes(content.encode(encoding))
            return tmp_path / "t.csv"
        workbook = openpyxl.Workbook()
        for row in content:
            workbook.active.append(row)
        workbook.save(tmp_path / "t.xlsx")
        return tmp_path / "t.xlsx"

    return save


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", " | "),
        CLEAN.replace("\n", ",\n"),
        CLEAN.replace("\n", "\n\n,,\n"),
        CLEAN.replace("î", "i\u0302\u200b"),
        CLEAN.replace("Nîmes", "town,price,rooms\nNîmes"),
        CLEAN + "\ufeff" + '"town","price","rooms"\n',
        f"```csv\n{CLEAN}```\n",
        "Flats\n\n" + CLEAN,
        '"Flats,\nsold"\n' + CLEAN.replace("price", '"price\n"'),
        "Flats,,\n" + CLEAN,
        "Flats, 2024\nExported by:,Ada\n" + CLEAN,
        "# Flats, sold, in France\n" + CLEAN,
        "sep=;\ntown;price;rooms\nLyon;1234,5;2\nNîmes;-0,25;NA\n",
        "Flats, sold, 2024\ntown;price;rooms\nLyon;1.234,5;2\nNîmes;−0,25;-\n",
        "town;price;rooms\nLyon;1\u202f234,50 €;2\nNîmes;-0,25 €;n/a\n",
        "town;price;rooms\nLyon;1'234.5;2\nNîmes;-2.5E-1;?\n",
        'town, price, rooms\n"Lyon", "$1,234.50", 2\nNîmes, ($0.25), NULL\n',
        [["Flats"], [], ["town", "price", "rooms"], ["Lyon", 1234.5, 2], [], ["Nîmes", -0.25]],
        [[None, "town", "price", "rooms"], [None, "Lyon", "1234,5", 2], [None, "Nîmes", -0.25]],
    ],
)
def test_a_table_as_people_save_it_equals_the_clean_one(content, saved):
    pd.testing.assert_frame_equal(read_table(saved(content)), pd.DataFrame(EXPECTED))


@pytest.mark.parametrize(
    ("content", "x"),
    [
        ("x,y\n1.234,1\n", [1.234]),
        ("x;y\n1.234;0,5\n", [1234]),
        ("x;y\n1,234;0,5\n", [1.234]),
        ('x,y\n"1,234",0.5\n', [1234]),
        ("x\n1,5\n2,25\n", [1.5, 2.25]),
        ("x;y\n2.400E+01;1\n", [24]),
        ("x,y\n0.00000000000000000123,1\n", [1.23e-18]),
        ('x,y\n12" pipe,1\n"a\n\nb",2\n', ['12" pipe', "a\n\nb"]),
        ([["x", "y"], [0.125, 1], ["1.000,5", 2]], [0.125, 1000.5]),
        ([["x", "y"], [1.5, 1], ['"a"\nb', 2], ["c", 3]], ["1.5", '"a"\nb', "c"]),
        ('x,y\n"a,b" ,1\n"Big" Al,2\nsay "hi,3\n', ["a,b", "Big Al", 'say "hi']),
        ('x,y\n"\nb",1\n', ["b"]),
        ("x,y\n12.5%,1\n", [0.125]),
        ("x;y\n－１２，５ ¥;1\n–1’000,5 ¥;2\n(3\u2009000,25 ¥);3\n", [-12.5, -1000.5, -3000.25]),
        ("x,y\n007,1\n120,2\n", ["007", "120"]),
        ("x,y\nNA,1\nZA,2\n", ["NA", "ZA"]),
        ("x,y\nnone,1\nsome,2\n", ["none", "some"]),
        ("x,y\nLi,1\nNa,2\nK,3\n", ["Li", "Na", "K"]),
        ("x,y\n295676 kr,1\n1 200 kr,2\n", [295676, 1200]),
        ("x,y\n3 March,1\n4 April,2\n", ["3 March", "4 April"]),
        ("x,y\n020 7946 0958,1\n020 7946 0959,2\n", ["020 7946 0958", "020 7946 0959"]),
        (",x\n0,5\n1,6\n", [5, 6]),
        ([["x", "y"], [1.234, "0,5"]], [1.234]),
        ([["x"], [datetime.date(2024, 2, 1)]], ["2024-02-01"]),
    ],
)
def test_cells_are_read_in_the_light_of_their_table(content, x, saved):
    assert read_table(saved(content))["x"].tolist() == x


@pytest.mark.parametrize(
    ("content", "cause", "option", "first_column"),
    [
        ("x;y\n1.234;5\n", "line 2.*1.234 or 1234", {"decimal": ","}, [1234]),
        ('x,y\n"1,234",5\n', "line 2.*1234 or 1.234", {"decimal": "."}, [1234]),
        ("x,y\n1,1\nlost,2\n", "line 3.*'lost'", {"missing": ["lost"]}, [1, np.nan]),
        ("x,y\n1,1\n3+,2\n", "line 3", {"text_columns": ["x"]}, ["1", "3+"]),
        ("x,y\n1,1\n2-,2\n3-,3\n", "line 3", {"text_columns": ["x"]}, ["1", "2-", "3-"]),
        ("x,y\nkg,m\n1,2\n", "line 2", {"skip_lines": [2]}, [1]),
        ("x,y\na,1\nb,2\nTotal,3\n", "line 4.*summary", {"skip_lines": [4]}, ["a", "b"]),
        ("x,y\n1,2\n1,5,2,5\n", "line 3 has '2' in column 3", {"skip_lines": [3]}, [1]),
        ("x,y,z\n1,2,3\n4,5\n", "line 3 has fewer cells", {"skip_lines": [3]}, [1]),
        ("1,2\n3,4\n", "holds numbers", {"header_line": 0}, [1, 3]),
        ("land,2019\nPeru,4\n", "holds numbers", {"header_line": 1}, ["Peru"]),
        ("By:,Ada\na,b,c\nx,y,z\n", "line 1, .* or on line 2", {"header_line": 2}, ["x"]),
        ("a,b,,d\nw,x,y,z\n1,2,3,4\n", "line 1, .* or on line 2", {"header_line": 2}, [1]),
        (
            "x,y\n" + "unknown,1\n" * 3 + "4,1\n5,1",
            "'unknown'",
            {"missing": "unknown"},
            [np.nan] * 3 + [4, 5],
        ),
        (FLATS + "620,", "line 8: 'area' holds the sum", {"skip_lines": [8]}, AREAS),
        (FLATS + "620,2", "line 8", {"keep_lines": [8]}, [*AREAS, 620]),
        (FLATS + "103.33,2.5", "line 8: it holds the means", {"skip_lines": [8]}, AREAS),
        (FLATS + "Summe,15", "line 8.*summary", {"skip_lines": [8]}, AREAS),
        (FLATS + "Total (6 flats),", "line 8.*summary", {"skip_lines": [8]}, AREAS),
        (FLATS + "-999,2", "line 8.*-999", {"missing": [-999]}, [*AREAS, np.nan]),
        (FLATS + "999,2", "line 8.*from 50 to 150", {"keep_values": [999]}, [*AREAS, 999]),
        (FLATS + "999.9,2", "line 8", {"missing": [999.9]}, [*AREAS, np.nan]),
        ("x\n7\n8\n-1\n9\n8\n7", "line 4", {"missing": [-1]}, [7, 8, np.nan, 9, 8, 7]),
        (FLATS.replace("s\n", "s\n620,15\n"), "line 2.*the sum", {"skip_lines": [2]}, AREAS),
        (FLATS.replace("s\n", "s\n-,-\n"), "line 2.*no value", {"skip_lines": [2]}, AREAS),
        ("x,y\nTotal,3\na,1\nb,2\n", "line 2.*summary", {"skip_lines": [2]}, ["a", "b"]),
        (
            "x,y\na,1\na Total,1\nb,2\nb,3\nb,4\nb Total,9\n",
            r"skip_lines=\[3, 7\]",
            {"skip_lines": [3, 7]},
            list("abbb"),
        ),
        ("red,yes\nblue,no\nred,no\n", "labels", {"header_line": 0}, ["red", "blue", "red"]),
        ([["x"], ["1,234"], [0.5]], "line 2.*1234 or 1.234", {"decimal": ","}, [1.234, 0.5]),
        ("x y\n1 2\n3   4\n", "spaces", {"separator": " "}, [1, 3]),
    ],
)
def test_a_doubt_names_the_option_that_settles_it(content, cause, option, first_column, saved):
    with pytest.raises(TableError, match=cause) as refusal:
        read_table(saved(content))
    assert f"{next(iter(option))}=" in str(refusal.value)
    np.testing.assert_equal(read_table(saved(content), **option).iloc[:, 0].tolist(), first_column)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (" \n,,\n", "is empty"),
        ("x,y\n", "no rows"),
        ("x,x\n1,2\n", "two columns are called 'x'"),
        ("x,,z\n1,2,3\n", "column 2, which has no name"),
        ("x;y\n1,5;1\n2.5;2\n", "line 3.*another decimal mark"),
        ("x,y\n5%,1\n7,2\n", "line 3.*same unit"),
        ('x,y\n"a\nb",1\n"c,2\nd,3\n', "line 4: a quotation mark"),
        ('x,y\n"a,1\nb,2\n"c",3\n', "line 2: a quotation mark"),
        ('x,y\n"a\nb","c\n12" pipe,2\n', "line 3: a quotation mark"),
        ("x,y\n1,1\n1e999,2\n", "line 3"),
        ([["x", "y"], [1, "=A2*2"]], "cell B2: the formula has no saved value"),
    ],
)
def test_a_faulty_table_is_refused_with_its_cause(content, cause, saved):
    with pytest.raises(TableError, match=cause):
        read_table(saved(content))


def test_fields_parted_by_spaces_and_a_tab(saved):
    path = saved('18.0   8   307.0   130.0\t"big car"\n25.0   4   98.00   ?    \t"small car"\n' * 2)
    with pytest.raises(TableError, match='separator=" "'):
        read_table(path)
    with pytest.raises(TableError, match="header_line=0"):
        read_table(path, separator=" ")
    table = read_table(path, separator=" ", header_line=0, decimal=".")
    assert table.shape == (4, 5) and table.iloc[1].tolist()[::2] == [25, 98, "small car"]


def test_a_cell_that_is_merged_down_fills_its_rows(saved):
    path = saved([["town", "rooms"], ["Lyon", 1], [None, 2], [None, 3], [None, 4]])
    workbook = openpyxl.load_workbook(path)
    workbook.active.merge_cells("A2:A4")
    workbook.save(path)
    assert read_table(path)["town"].fillna("").tolist() == ["Lyon", "Lyon", "Lyon", ""]


def test_it_shows_both_ends_and_what_it_left_out(saved, capsys):
    rows = "".join(f"{1000 + k * k} kg,{k if k != 9 else ''}\n" for k in range(50))
    read_table(path := saved(f"Weights\nmass,k\nmass,number\n{rows}"), skip_lines=[3])
    said = capsys.readouterr().out
    assert (
        "50 rows and 2 columns" in said and "1000" in said and "3401" in said and "1400" not in said
    )
    for words in ("header: line 1, 'Weights'", "you asked: line 3", "unit 'kg'", "1 in 'k'"):
        assert words in said
    read_table(path, skip_lines=[3], quiet=True)
    assert capsys.readouterr().out == ""


def long_table(late):
    """Its line 303 lies past the rows that show which columns are numbers."""
    rows = "".join(f"{k % 7 + 1};{k % 11 + 1},25;w{k % 3}\n" for k in range(300))
    return f"Title\nn;x;word\n{rows}{late}\n{rows}"


@pytest.mark.parametrize(
    ("late", "row"),
    [
        ("007;1,5;a", ["007", 1.5, "a"]),
        ("1.000;1.234,5;a", [1000, 1234.5, "a"]),
        ("7;-;Na;;", [7, np.nan, "Na"]),
        (";;\n\nn;x;word\n7;;", [7, np.nan, np.nan]),
        ('7;1,5;"a;\nb"', [7, 1.5, "a;\nb"]),
        ("NA;NA;NA", [np.nan] * 3),
    ],
)
def test_a_late_row_is_read_as_an_early_one_would_be(late, row, saved):
    table = read_table(saved(long_table(late)), by_line=True)
    assert len(table) == 601 and table.index[-1] == 603 + late.count("\n")
    np.testing.assert_equal(table.iloc[300].tolist(), row)


@pytest.mark.parametrize(
    "late", ["7;lost;a", "7;inf;a", "7;1.5;a", "True;1;a", "7;1,5", "7", "7;1;a;b", '7;1;"a']
)
def test_a_late_fault_is_named_by_its_line(late, saved):
    with pytest.raises(TableError, match="line 303"):
        read_table(saved(long_table(late)))


def test_a_column_that_pandas_converts_only_in_part_keeps_its_values(saved):
    table = read_table(saved("a;b\n" + "120;2,125\n" * 270_000 + "007;1.000,5\n"), quiet=True)
    assert table.iloc[[0, -1]].to_numpy().tolist() == [["120", 2.125], ["007", 1000.5]]


@pytest.mark.parametrize(("separator", "marks"), [(",", ",."), ("\t", ",."), (";", ".,")])
@pytest.mark.parametrize(
    "late", ["1,5", "12,34.5", "1234,567", "0,123", "1,,234", "1,", ",5", ",123", "1.5,000"]
)
def test_a_late_thousands_separator_out_of_place_is_refused(late, separator, marks, saved):
    def table(cell):
        cells = [cell.translate(str.maketrans(",.", marks)) for cell in ["-1,234.5"] * 250 + [cell]]
        return saved(pd.DataFrame({"x": cells, "y": "a"}).to_csv(sep=separator, index=False))

    assert read_table(table("1,000,000"))["x"].tolist() == [-1234.5] * 250 + [10**6]
    with pytest.raises(TableError, match="line 252"):
        read_table(table(late))


def test_a_thousands_separator_is_checked_in_the_very_first_cell(saved):
    with pytest.raises(TableError, match=r"line 1.*another decimal mark"):
        read_table(saved("1,5\t1\n1,234.5\t2\n"), header_line=0, decimal=".")


@settings(max_examples=50)
@given(st.lists(st.lists(st.text('a1,"\n', max_size=4), min_size=2, max_size=5), max_size=6))
def test_the_grid_holds_what_the_csv_module_wrote(tmp_path_factory, rows):
    rows = [["x", "y"], *rows]
    csv.writer(text := io.StringIO(), lineterminator="\n").writerows(rows)
    (path := tmp_path_factory.mktemp("grid") / "t.csv").write_text(text.getvalue())
    grid = read_grid(path, separator=",")
    heights = [1 + "".join(row).count("\n") for row in rows]
    assert grid.rows == rows and grid.lines == np.cumsum([1, *heights[:-1]]).tolist()


def test_a_separator_may_be_any_sign(saved):
    assert read_table(saved("x¦y\n1¦2\n"), separator="¦").to_numpy().tolist() == [[1, 2]]


def test_a_number_can_mark_missing_values(saved):
    table = read_table(saved("x,y\n-999.0,1\n2.5,-999\n"), missing=[-999])
    np.testing.assert_equal(table.to_numpy(), [[np.nan, 1], [2.5, np.nan]])


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_another_encoding_must_be_named(encoding, saved):
    with pytest.raises(TableError, match="CSV UTF-8"):
        read_table(saved(CLEAN, encoding))
    assert read_table(saved(CLEAN, encoding), encoding=encoding).town[1] == "Nîmes"


def test_the_grid_keeps_every_cell_as_it_stands(saved):
    grid = read_grid(saved('Class list\n\nid;name\n007;"Doe;\nJ"\n008;  Points\n'))
    assert grid.rows == [
        ["Class list"],
        [],
        ["id", "name"],
        ["007", "Doe;\nJ"],
        ["008", "  Points"],
    ]
    assert (grid.lines, grid.separator, find_header(grid)) == ([1, 2, 3, 4, 6], ";", 2)


def test_a_workbook_keeps_shown_zeros_and_asks_which_sheet(saved):
    path = saved([["id"], [42]])
    workbook = openpyxl.load_workbook(path)
    workbook.active["A2"].number_format = "00000"
    workbook.create_sheet("Notes").append(["hello"])
    workbook.save(path)
    with pytest.raises(TableError, match=r"Notes.*sheet="):
        read_grid(path)
    assert read_grid(path, sheet="Sheet").rows == [["id"], ["00042"]]


def test_files_past_the_limits_or_of_another_kind_are_refused(tmp_path, saved):
    with (tmp_path / "big.csv").open("wb") as file:
        file.truncate(100_000_001)
    with zipfile.ZipFile(tmp_path / "packed.xlsx", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as z:
        z.writestr("sheet.xml", bytes(100_000_001))
    for name in ("old.xls", "text.xlsx"):
        (tmp_path / name).write_text(CLEAN)
    saved(",".join("abcdefghij") + "\n" + "1,1,1,1,1,1,1,1,1,1\n" * 500_001)
    (tmp_path / "wide.csv").write_text("a," * 140_000 + "\n1")
    for name, cause in {
        "wide.csv": "50,000 columns",
        "big.csv": "100 MB",
        "packed.xlsx": "100 MB",
        "t.csv": "5,000,000 cells",
        "old.xls": "Save it as .xlsx",
        "text.xlsx": "cannot be opened",
        "absent.csv": "no file",
    }.items():
        with pytest.raises(TableError, match=cause):
            read_table(tmp_path / name)


@given(
    st.lists(st.tuples(*[st.integers(-(10**8), 10**8)] * 2), min_size=1, max_size=6),
    st.sampled_from(",;\t"),
    st.sampled_from([".", ",", ".,", ",.", ", "]),
    st.integers(0, 4),
)
def test_numbers_are_never_misread(tmp_path_factory, rows, separator, marks, places):
    values = np.array(rows) / 10**places
    style = str.maketrans({".": marks[0], ",": marks[1:]})
    cells = [[f"{value:,.{places}f}".translate(style) for value in row] for row in values]
    path = tmp_path_factory.mktemp("numbers") / "t.csv"
    pd.DataFrame(cells, columns=["x", "y"]).to_csv(path, sep=separator, index=False)
    sure = {"keep_values": values.flat[:], "keep_lines": range(8), "quiet": True}
    np.testing.assert_array_equal(read_table(path, decimal=marks[0], **sure), values)
    if (separator, marks) != (",", ",."):  # Between commas, a bare 1.234 has a decimal point.
        try:
            np.testing.assert_array_equal(read_table(path, **sure), values)
        except TableError as error:
            assert "decimal=" in str(error)


def test_line_breaks_in_cells_do_not_count_towards_the_limit(saved, monkeypatch):
    monkeypatch.setattr("helpers.data.tables.errors.MAX_CELLS", 100_000)
    rows = [f'{k % 97},"Rue {"Haute " * 5}\nLyon",1,2,3,4,5,6,7,8' for k in range(9_900)]
    for title in ("", "Flats in and near the city of Lyon\n"):
        table = read_table(saved(title + "\n".join([",".join("abcdefghij"), *rows])), quiet=True)
        assert table.shape == (9_900, 10) and table["b"].str.endswith(" \nLyon").all()


def test_a_wide_table_knows_a_mark_for_gaps_that_its_first_rows_lack(saved):
    rows = [[f"{(k * p) % 89}.5" for p in range(1, 602)] for k in range(210)]
    rows[205][7] = "missing"
    lines = [",".join(row) for row in [[f"x{p}" for p in range(601)], *rows]]
    table = read_table(saved("\n".join(lines)), quiet=True)
    assert table.isna().sum().sum() == 1 and table["x7"].isna()[205] and table["x7"][1] == 8.5
