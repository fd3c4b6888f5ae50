import numpy as np
import pandas as pd
import pytest

from helpers import data
from helpers.data import TableError

LOADERS = [data.load_power_plant, data.load_heights, data.load_higgs]
PLANT = "AT,V,AP,RH,PE\n1,2,3,4,450\n"
FULL_HIGGS = "atlas-higgs-challenge-2014-v2.csv.gz"


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """The data folder of an otherwise empty course, seen from an assignment's folder."""
    for name in ("data", "course", "source/ps1"):
        (tmp_path / name).mkdir(parents=True)
    monkeypatch.chdir(tmp_path / "source/ps1")
    return tmp_path / "data"


@pytest.mark.parametrize("load", LOADERS)
def test_without_a_file_the_loader_simulates_and_says_so(load, folder, capsys):
    assert load().simulated
    (line,) = capsys.readouterr().out.splitlines()
    assert "simulated" in line
    load(quiet=True)
    assert capsys.readouterr().out == ""


@pytest.mark.parametrize(("load", "rows"), list(zip(LOADERS, [9568, 18_035, 9998], strict=True)))
def test_published_files_have_the_simulators_columns(
    load, rows, folder, published_data, monkeypatch, capsys
):
    simulated = load(quiet=True)
    monkeypatch.setenv("MLCOURSE_DATA", str(published_data))
    real = load()
    assert not real.simulated and len(real.table) == rows
    assert str(published_data) in capsys.readouterr().out
    assert real.table.dtypes.equals(simulated.table.dtypes)
    assert real.table.index.equals(pd.RangeIndex(rows))


def test_the_real_power_plant_is_read_exactly(published_data, monkeypatch):
    monkeypatch.setenv("MLCOURSE_DATA", str(published_data))
    expected = pd.read_csv(published_data / "ccpp.csv")
    pd.testing.assert_frame_equal(data.load_power_plant().table, expected)


@pytest.mark.parametrize("working", [".", "course", "source/ps1"])
def test_the_file_is_found_from_every_notebook_folder(working, folder, monkeypatch):
    table = data.simulate_power_plant(5).table
    table.rename(columns=str.lower).to_csv(folder / "data.csv", sep=";", decimal=",", index=False)
    monkeypatch.chdir(folder.parent / working)
    pd.testing.assert_frame_equal(data.load_power_plant().table, table)


def test_a_data_folder_above_the_course_is_not_ours(folder, monkeypatch):
    (folder / "data.csv").write_text("other\n1\n")
    (folder.parent / "clone/course").mkdir(parents=True)
    monkeypatch.chdir(folder.parent / "clone")
    assert data.load_power_plant().simulated


def test_the_uci_workbook_is_read_from_its_first_sheet(folder):
    table = data.simulate_power_plant(5).table
    with pd.ExcelWriter(folder / "Folds5x2_pp.xlsx") as workbook:
        table.to_excel(workbook, sheet_name="Sheet1", index=False)
        table[::-1].to_excel(workbook, sheet_name="Sheet2", index=False)
    pd.testing.assert_frame_equal(data.load_power_plant().table, table)


def test_a_class_can_bring_its_own_heights(folder):
    (folder / "heights.csv").write_text("Gender;Age;Height (cm)\nF;20;165,5\nm;21;180\nM;22;\n")
    heights = data.load_heights()
    assert heights.table.to_numpy().tolist() == [["female", 20, 165.5], ["male", 21, 180]]
    assert "NHANES" not in heights.label and "1 of 3 rows" in heights.source


@pytest.mark.parametrize(
    ("load", "name", "text", "cause"),
    [
        (data.load_power_plant, "ccpp.csv", "", "is empty"),
        (data.load_power_plant, "ccpp.csv", "AT,V,AP\n1,2,3\n", "lacks the columns RH, PE"),
        (data.load_power_plant, "ccpp.csv", "AT,V,AP,RH,PE\n1,2,3,4,\n", "line 2, column 'PE'"),
        (data.load_power_plant, "ccpp.csv", PLANT * 5 + "1,2,3,4,-999\n", "line 11, column 'PE'"),
        (data.load_heights, "height.csv", "sex,age,height\nf,20,1.72\n", "centimetres"),
        (data.load_heights, "height.csv", "sex,age,height\nf,20,66\n", "centimetres"),
        (data.load_heights, "height.csv", "sex,age,height\n1,20,170\n", "female or male"),
        (data.load_higgs, FULL_HIGGS, "<html>", "damaged"),
    ],
)
def test_a_broken_file_is_an_error_and_not_a_fallback(load, name, text, cause, folder):
    (folder / name).write_text(text)
    with pytest.raises(TableError, match=cause):
        load()


def test_a_mistyped_variable_is_an_error(folder, monkeypatch):
    monkeypatch.setenv("MLCOURSE_DATA", str(folder / "nowhere"))
    with pytest.raises(FileNotFoundError, match="MLCOURSE_DATA"):
        data.load_heights()


def test_the_full_higgs_file_gives_its_training_events(folder):
    table = data.simulate_higgs(400).table.assign(EventId=range(400), KaggleSet=list("tbvt") * 100)
    path = folder / FULL_HIGGS
    table.to_csv(path, index=False)
    loaded = data.load_higgs().table
    assert "EventId" not in loaded
    np.testing.assert_array_equal(
        np.sort(loaded.PRI_met), np.sort(table.query("KaggleSet == 't'").PRI_met)
    )
    assert loaded.groupby("Label").Weight.sum().tolist() == pytest.approx([410_999.85, 691.9886])

    path.write_bytes(path.read_bytes()[:-500])
    with pytest.raises(TableError, match="damaged or incomplete"):
        data.load_higgs()
    table.loc[7, "PRI_met"] = np.nan
    table.to_csv(path, index=False)
    with pytest.raises(TableError, match="line 9, column 'PRI_met'"):
        data.load_higgs()


@pytest.mark.parametrize("content", [b"town,price\nLyon,1\n", b"AT,AP,RH\n1,2,3\n", b"\xff\0", b""])
def test_an_unrelated_file_named_data_csv_is_passed_over(content, tmp_path, monkeypatch):
    (tmp_path / "data.csv").write_bytes(content)
    monkeypatch.setenv("MLCOURSE_DATA", str(tmp_path))
    assert data.load_power_plant().simulated
