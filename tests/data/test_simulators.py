import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

from helpers import data

SIMULATORS = [getattr(data, name) for name in data.__all__ if name.startswith("simulate_")]


def fit(X, y):
    design = np.column_stack([np.ones(len(y)), X])
    w = np.linalg.lstsq(design, y)[0]
    return w, np.std(y - design @ w)


@pytest.mark.parametrize("simulate", SIMULATORS)
def test_simulators_are_seeded_and_say_that_they_simulate(simulate):
    first = simulate(n=50, seed=1)
    assert len(first.table) == 50
    assert first.simulated and first.label.startswith("simulated")
    assert first.table.equals(simulate(n=50, seed=np.random.default_rng(1)).table)
    assert not first.table.equals(simulate(n=50, seed=2).table)
    assert first.label in repr(first) and first.source in repr(first)
    for bad in (0, 2.5, 10**9):
        with pytest.raises(ValueError, match="n must be a whole number"):
            simulate(n=bad)


def test_power_plant_has_the_published_fits():
    plant = data.simulate_power_plant()
    w, rmse = fit(*plant.xy("PE", ["AT"]))
    assert w[1] == pytest.approx(-2.17, abs=0.03)
    assert rmse == pytest.approx(5.43, abs=0.15)
    assert fit(*plant.xy("PE"))[1] == pytest.approx(4.56, abs=0.1)


def test_power_plant_matches_the_real_file(published_data):
    real, simulated = pd.read_csv(published_data / "ccpp.csv"), data.simulate_power_plant().table
    assert list(simulated) == list(real)
    assert ((simulated.mean() - real.mean()).abs() < 0.05 * real.std()).all()
    np.testing.assert_allclose(simulated.std(), real.std(), rtol=0.06)
    np.testing.assert_allclose(simulated.corr(), real.corr(), atol=0.07)


def test_adults_have_the_published_mean_heights():
    adults = data.simulate_heights().table.query("age_years >= 20")
    means = adults.groupby("sex").height_cm.mean().to_dict()
    assert means == pytest.approx({"male": 175.8, "female": 161.9}, abs=0.35)


def test_growth_curves_match_the_real_file(published_data):
    def by_age(table):
        ages = pd.cut(table.age_years, [1, 4, 7, 10, 13, 16, 20, 40])
        return table.groupby(["sex", ages], observed=True).height_cm.agg(["mean", "std"])

    real = pd.read_csv(published_data / "nhanes_height.csv")
    np.testing.assert_allclose(by_age(data.simulate_heights().table), by_age(real), atol=2)


def test_falling_body_obeys_its_law():
    t, height = data.simulate_falling_body(noise=0, v0=2).table.to_numpy().T
    np.testing.assert_allclose(np.polyfit(t, height, 2), [-data.GRAVITY / 2, 2, 50])
    noisy = data.simulate_falling_body(4000, noise=0.3).table
    assert np.std(noisy.height - (50 - 4.905 * noisy.t**2)) == pytest.approx(0.3, rel=0.05)
    with pytest.raises(ValueError, match="noise"):
        data.simulate_falling_body(noise=-1)


def test_cosine_has_variance_one_hundredth_and_grows_with_n():
    table = data.simulate_cosine(5000).table
    assert data.true_cosine([0, 2 / 3]) == pytest.approx([1, -1])
    assert np.var(table.y - data.true_cosine(table.x)) == pytest.approx(0.01, rel=0.06)
    assert table.head(30).equals(data.simulate_cosine().table)


@pytest.mark.parametrize(
    ("simulate", "degree"),
    [(data.simulate_blobs, 1), (data.simulate_rings, 2), (data.simulate_moons, 3)],
)
def test_two_classes_need_the_stated_degree(simulate, degree):
    X, y = simulate(2000, noise=0.1).xy("y")

    def accuracy(top):
        powers = [(i, j) for i in range(top + 1) for j in range(top + 1 - i)]
        design = np.column_stack([X[:, 0] ** i * X[:, 1] ** j for i, j in powers])
        return np.mean(np.sign(design @ np.linalg.lstsq(design, y)[0]) == y)

    assert accuracy(degree) > 0.98 > accuracy(degree - 1) + 0.05
    assert (simulate(100, prevalence=0.1).table.y == 1).sum() == 10


def test_planets_give_keplers_exponent():
    X, period = data.load_planets().xy("period_years", ["distance_au"])
    assert len(period) == 8
    assert fit(np.log(X), np.log(period))[0] == pytest.approx([0, 1.5], abs=1e-3)


def test_diabetes_is_the_unscaled_study(published_data):
    real = pd.read_csv(published_data / "diabetes.csv")
    pd.testing.assert_frame_equal(data.load_diabetes().table, real, check_dtype=False)


def test_digits_are_pictures_with_labels():
    X, digit = data.load_digits().xy("digit")
    assert X.shape == (1797, 64) and (digit == 3).sum() == 183


def test_xy_names_a_wrong_column():
    with pytest.raises(ValueError, match="no column 'pe'"):
        data.simulate_power_plant(5).xy("pe")
    with pytest.raises(ValueError, match="'sex' holds text"):
        data.simulate_heights(5).xy("height_cm")


def test_the_notebook_view_keeps_text_as_text():
    page = data.Dataset(pd.DataFrame({"<i>": ["<u>"]}), False, "<b>", "<s>")._repr_html_()
    assert all(f"&lt;{tag}&gt;" in page and f"<{tag}>" not in page for tag in "iubs")


def test_importing_leaves_the_slow_libraries_alone():
    slow = "{'sklearn', 'pooch', 'scipy.stats', 'openpyxl'}"
    code = f"import sys, helpers.data; print(sorted({slow} & set(sys.modules)))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "[]"
