import io
import sys

from helpers import data


def test_nothing_raises_on_a_pipe_with_a_narrow_encoding(tmp_path, monkeypatch):
    (folder := tmp_path / "données 数据").mkdir()
    data.simulate_power_plant(5).table.to_csv(folder / "ccpp.csv", index=False)
    (folder / "λ.csv").write_text("θ,y\nα,1\nβ,2\nα,4\n", encoding="utf-8")
    monkeypatch.setenv("MLCOURSE_DATA", str(folder))
    monkeypatch.setattr(sys, "stdout", pipe := io.TextIOWrapper(io.BytesIO(), encoding="cp1252"))
    data.load_power_plant()
    data.table_to_arrays(data.read_table(folder / "λ.csv"), "y")
    pipe.seek(0)
    said = pipe.read()
    assert "données ??" in said and "from ?.csv" in said and "Coded '?'" in said
