import numpy as np
import pandas as pd
import pytest
from scipy.stats import ks_2samp
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from helpers.data import HIGGS_FEATURES, higgs_arrays, simulate_higgs


def ams(selected, y, weights):
    s, b = weights[selected & (y > 0)].sum(), weights[selected & (y < 0)].sum() + 10
    return np.sqrt(2 * ((s + b) * np.log1p(s / b) - s))


def engineered(X):
    defined = np.where(X == -999, 0, X)
    peaks = np.exp(-(((X[:, :1] - [91, 125]) / 18) ** 2) / 2)
    logs = np.log1p(defined[:, [1, 2, 3, 5, 9, 10]])
    return np.column_stack([defined, X[:, [0, 4]] == -999, peaks, logs])


def test_the_tiers_are_far_apart_beside_the_luck_of_the_sample():
    X, y, _ = higgs_arrays(simulate_higgs(14_000, seed=0))
    X_valid, y_valid, w_valid = higgs_arrays(simulate_higgs(6_000, seed=100))
    plain, rich = (
        make_pipeline(StandardScaler(), LogisticRegression(solver="newton-cholesky")).fit(F, y)
        for F in (X, engineered(X))
    )
    valid = rich.decision_function(engineered(X_valid))
    cuts = np.quantile(valid, np.linspace(0.5, 0.95, 19))
    cut = max(cuts, key=lambda cut: ams(valid > cut, y_valid, w_valid))
    results = []
    for seed in range(1, 7):
        X, y, w = higgs_arrays(simulate_higgs(50_000, seed))
        simple, better = plain.decision_function(X), rich.decision_function(engineered(X))
        results.append([ams(chosen, y, w) for chosen in (y != 0, simple > 0, better > cut)])
    means, spreads = np.mean(results, axis=0), np.std(results, axis=0, ddof=1)
    print("AMS", means, "±", spreads, "AUC", roc_auc_score(y, simple), roc_auc_score(y, better))
    assert means == pytest.approx([1.08, 1.8, 3.1], rel=0.08)
    assert (np.diff(means) > 15 * spreads[1:]).all()
    assert 0.78 < roc_auc_score(y, simple) < 0.85 < roc_auc_score(y, better) - 0.04


def test_masses_peak_at_the_higgs_and_the_z():
    X, y, _ = higgs_arrays(simulate_higgs(100_000))
    for label, peak in ((1, 125), (-1, 91)):
        counts, edges = np.histogram(X[y == label, 0], np.arange(50, 200, 4))
        assert edges[counts.argmax()] + 2 == pytest.approx(peak, abs=5)


def test_jet_pair_columns_are_undefined_exactly_without_two_jets():
    table = simulate_higgs().table
    for name in ("DER_deltaeta_jet_jet", "DER_mass_jet_jet"):
        assert ((table[name] == -999) == (table.PRI_jet_num < 2)).all()


@pytest.mark.parametrize("prevalence", [0.001, 0.05, 0.5])
def test_weights_sum_to_the_expected_counts_and_have_no_heavy_tail(prevalence):
    X, y, weights = higgs_arrays(simulate_higgs(10_000, 3, prevalence).table)
    assert X.shape == (10_000, 12) and not {"Weight", "Label"} & set(HIGGS_FEATURES)
    assert (y == 1).sum() == 10_000 * prevalence and set(y) == {-1, 1}
    assert [weights[y > 0].sum(), weights[y < 0].sum()] == pytest.approx([691.9886, 410_999.85])
    assert weights[y < 0].max() < 2.5 * weights[y < 0].mean()


def test_the_order_of_events_does_not_give_away_the_label():
    _, y, _ = higgs_arrays(simulate_higgs())
    assert roc_auc_score(y, np.arange(len(y))) == pytest.approx(0.5, abs=0.015)


def test_every_feature_follows_the_real_events(published_data):
    real = pd.read_csv(published_data / "higgs_atlas_10k.csv.gz")
    simulated = simulate_higgs().table
    assert higgs_arrays(real)[0].shape == (9998, 12)
    for label in "sb":
        ours, theirs = simulated[simulated.Label == label], real[real.Label == label]
        for name in HIGGS_FEATURES:
            assert ks_2samp(ours[name], theirs[name], method="asymp").statistic < 0.12, name
            assert (ours[name] == -999).mean() == pytest.approx(
                (theirs[name] == -999).mean(), abs=0.025
            )


def test_bad_events_are_named():
    table = simulate_higgs(20).table
    for broken, cause in [
        (table.drop(columns="PRI_met"), "PRI_met"),
        (table[table.Label == "s"], "both signal and background"),
        (table.assign(Label=1), "Every Label"),
        (table.assign(Weight=np.nan), "Every Weight"),
    ]:
        with pytest.raises(ValueError, match=cause):
            higgs_arrays(broken)
    with pytest.raises(ValueError, match="prevalence"):
        simulate_higgs(prevalence=34)
