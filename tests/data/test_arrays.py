import numpy as np
import pandas as pd
import pytest

from helpers.data import TableError, read_table, simulate_higgs, table_to_arrays
from helpers.demos.learners_job import first_look


@pytest.fixture
def flats():
    return pd.DataFrame(
        {
            "id": [1, 2, 3, 4, 5],
            "town": ["Lyon", "Nice", "NICE", None, "Pau"],
            "area": [10, np.nan, 20, 60, 1000],
            "country": ["FR"] * 5,
            "sold": ["no", "yes", "yes", "no", "no"],
            "price": [1, 2, 3, 4, np.nan],
        }
    )


def test_text_and_gaps_become_columns_and_every_decision_is_told(flats, capsys):
    before = flats.copy()
    X, y, names = table_to_arrays(flats, "price")
    assert names == ["town=Nice", "town is missing", "area", "area is missing", "sold=yes"]
    assert X.tolist() == [[0, 0, 10, 0, 0], [1, 0, 20, 1, 1], [1, 0, 20, 0, 1], [0, 1, 60, 0, 0]]
    assert y.tolist() == [1, 2, 3, 4]
    said = capsys.readouterr().out
    for note in ("Dropped 1 of 5", "Left out 'id'", "Left out 'country'", "median, 20", "Merged"):
        assert note in said
    assert flats.equals(before)


def test_classes_become_plus_and_minus_one(flats):
    assert table_to_arrays(flats, "sold")[1].tolist() == [-1, 1, 1, -1, -1]
    assert table_to_arrays(flats, "town", positive="nice")[1].tolist() == [-1, 1, 1, -1]
    assert table_to_arrays(flats.assign(sold=[0, 1, 0, 0, 1]), "sold")[1].tolist() == [
        -1,
        1,
        -1,
        -1,
        1,
    ]


def test_a_column_that_varies_only_by_rounding_is_constant(flats):
    table = flats.assign(total=[0.3, 0.1 + 0.2, 0.3, 0.3, 0.3])
    assert "total" not in table_to_arrays(table, "price")[2]
    with pytest.raises(TableError, match="nothing to learn"):
        table_to_arrays(table, "total")


def test_named_features_are_kept(flats, capsys):
    assert table_to_arrays(flats, "price", features=["id"], quiet=True)[2] == ["id"]
    assert capsys.readouterr().out == ""


@pytest.mark.parametrize(
    ("target", "options", "cause"),
    [
        ("Price", {}, "no column 'Price'"),
        ("town", {}, "3 labels.*positive="),
        ("country", {}, "nothing to learn"),
        ("sold", {"positive": "maybe"}, "never 'maybe'"),
        ("price", {"features": ["price"]}, "cannot also be a feature"),
        ("price", {"features": []}, "No column is left"),
    ],
)
def test_a_task_that_makes_no_sense_is_refused(flats, target, options, cause):
    with pytest.raises(TableError, match=cause):
        table_to_arrays(flats, target, **options)


def test_identifiers_are_left_out_whatever_their_spelling():
    counted = ["flat_id", "PassengerId", "Unnamed: 0", "Customer ID", "Nr.", "S.No", "id_flat"]
    table = pd.DataFrame({name: [1, 2, 3, 4] for name in [*counted, "humid", "PAID", "NO"]})
    table = table.assign(shop_id=[1, 1, 5, 9], y=[3.0, 1, 2, 5])
    assert table_to_arrays(table, "y")[2] == ["humid", "PAID", "NO"]


def test_the_weight_of_a_higgs_event_is_no_feature(capsys):
    for events in (simulate_higgs(100), simulate_higgs(100).table.head(80)):
        assert "Weight" not in table_to_arrays(events, "Label")[2]
    assert "gives the label away" in capsys.readouterr().out


def test_nor_are_the_weights_in_the_published_file(published_data):
    events = pd.read_csv(published_data / "higgs_atlas_10k.csv.gz")
    assert {"EventId", "Weight", "KaggleWeight"}.isdisjoint(table_to_arrays(events, "Label")[2])


def test_a_feature_that_gives_the_label_away_is_pointed_out(capsys):
    table = pd.DataFrame({"age": [1, 2, 3] * 10, "refund": [0, 5] * 15, "left": [0, 1] * 15})
    table_to_arrays(table, "left")
    said = capsys.readouterr().out
    assert "'refund' alone tells the classes apart" in said and "'age' alone" not in said


@pytest.mark.parametrize("form", ["{} kr", "{}kg", "CHF {}", "{},5"])
@pytest.mark.parametrize("target", ["text", "y"])
def test_numbers_as_text_are_not_taken_for_labels(form, target):
    cells = [form.format(1000 + k) for k in range(35)] + ["unknown"] * 45
    with pytest.raises(TableError, match=r"numbers as text.*'unknown'.*missing="):
        table_to_arrays(pd.DataFrame({"text": cells, "y": range(80)}), target)


def test_numbers_that_were_declared_labels_are_labels(tmp_path):
    (path := tmp_path / "t.csv").write_text(
        "bus,y\n" + "".join(f"{k % 12},{k}\n" for k in range(30))
    )
    assert len(table_to_arrays(read_table(path, text_columns="bus"), "y")[2]) == 11
    assert len(table_to_arrays(pd.read_csv(path, dtype={"bus": str}), "y", features="bus")[2]) == 11


def walks(form):
    steps = np.random.default_rng(0).normal(size=(400, 5))
    table = pd.DataFrame(steps.cumsum(axis=0), columns=list("abcdy"))
    return table.assign(day=pd.date_range("2024-01-01", periods=400).strftime(form))


@pytest.mark.parametrize("form", ["%Y-%m-%d", "%d.%m.%Y", "%m/%d/%Y", "%d %b %Y"])
@pytest.mark.parametrize("rows", [slice(None, None, -1), np.random.default_rng(0).permutation(400)])
def test_dated_rows_out_of_order_are_sorted_on_request(form, rows):
    table = walks(form)
    with pytest.raises(TableError, match="order_by='day'"):
        table_to_arrays(table.iloc[rows], "y")
    X, y, _ = table_to_arrays(table.iloc[rows], "y", order_by="day")
    assert (table_to_arrays(table, "y")[0] == X).all() and y.tolist() == table["y"].tolist()
    assert (
        table_to_arrays(table.iloc[rows], "y", order_by=False)[1][0]
        == table["y"].iloc[rows].iloc[0]
    )
    with pytest.raises(ValueError, match="in_time_order=True"):
        first_look(X, y)


def test_dates_that_could_be_in_two_orders_are_not_sorted():
    table = pd.DataFrame({"day": ["01/02/2024", "02/01/2024", "03/01/2024"], "y": [1, 2, 3]})
    with pytest.raises(TableError, match="dayfirst"):
        table_to_arrays(table.assign(x=[4, 5, 7]), "y", order_by="day")


def test_scattered_rows_of_one_person_no_longer_flatter():
    rng = np.random.default_rng(0)
    people = pd.DataFrame(rng.normal(size=(40, 31))).add_prefix("x").assign(patient_id=range(40))
    visits = people.iloc[rng.integers(40, size=400)]
    with pytest.raises(TableError, match="order_by='patient_id'"):
        table_to_arrays(visits, "x0")
    for order, is_flattered in [(False, True), ("patient_id", False)]:
        X, y, _ = table_to_arrays(visits, "x0", order_by=order)
        constant, *fitted = first_look(X, y, in_time_order=bool(order))["mean RMSE"]
        assert (min(fitted) < 0.8 * constant) == is_flattered


def test_independent_rows_are_not_asked_about():
    for seed in range(10):
        rng = np.random.default_rng(seed)
        table = walks("%Y-%m-%d").assign(y=rng.normal(size=400), shop_id=rng.integers(9, size=400))
        assert len(table_to_arrays(table.sort_values("y"), "y")[1]) == 400
