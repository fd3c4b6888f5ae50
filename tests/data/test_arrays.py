import numpy as np
import pandas as pd
import pytest

from helpers.data import TableError, simulate_higgs, table_to_arrays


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
    counted = ["flat_id", "PassengerId", "Unnamed: 0", "Customer ID", "Nr."]
    table = pd.DataFrame({name: [1, 2, 3, 4] for name in [*counted, "humid", "PAID"]})
    table = table.assign(shop_id=[1, 1, 5, 9], y=[3.0, 1, 2, 5])
    assert table_to_arrays(table, "y")[2] == ["humid", "PAID"]


def test_the_weight_of_a_higgs_event_is_no_feature(capsys):
    for events in (simulate_higgs(100), simulate_higgs(100).table.head(80)):
        assert "Weight" not in table_to_arrays(events, "Label")[2]
    assert "gives the label away" in capsys.readouterr().out
