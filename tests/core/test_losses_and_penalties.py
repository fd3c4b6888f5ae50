import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy.special import expit, log_expit

from helpers import losses
from helpers.penalties import L1, L2, ElasticNet, Lp, lp_norm, soft_threshold
from tests.core.cases import KINKED, SMOOTH, by_name, log_uniform, rngs

pytestmark = pytest.mark.filterwarnings("error")
E = np.e


@pytest.mark.parametrize(
    ("loss", "expected"),
    [
        (losses.squared_loss, [1, 0, 4]),
        (losses.absolute_loss, [1, 0, 2]),
        (losses.zero_one_loss, [1, 1, 0]),
        (losses.hinge_loss, [2, 1, 0]),
        (losses.perceptron_loss, [1, 0, 0]),
        (losses.quadratic_loss, [4, 1, 1]),
        (losses.logistic_loss, np.log([1 + E, 2, 1 + E**-2])),
        (losses.exponential_loss, [E, 1, E**-2]),
        (losses.sigmoid_loss, [2 / (1 + 1 / E), 1, 2 / (1 + E**2)]),
    ],
)
def test_values_worked_by_hand(loss, expected):
    assert_allclose(loss([-1, 0, 2]), expected)


def test_logistic_functions_keep_their_digits_at_extreme_margins():
    m = np.array([-1e4, -700, -40, 0, 40, 700, 1e4])
    assert_allclose(losses.sigmoid(m), expit(m), rtol=1e-12)
    assert_allclose(losses.logistic_loss(m), -log_expit(m), rtol=1e-12)
    assert_allclose(losses.logistic_loss.slope(m), -expit(-m), rtol=1e-12)
    assert_allclose(losses.logistic_loss.curvature(m), expit(m) * expit(-m), rtol=1e-12)


@pytest.mark.parametrize("loss", [x for x in SMOOTH if x.max_curvature < np.inf], ids=by_name)
def test_max_curvature_is_tight(loss):
    curvatures = np.abs(loss.curvature(np.linspace(-8, 8, 16001)))
    assert curvatures.max() == pytest.approx(loss.max_curvature, rel=1e-6)


@pytest.mark.parametrize("loss", KINKED, ids=by_name)
def test_slope_at_the_kink_is_a_subgradient(loss):
    t, kink = np.linspace(-3, 3, 61), np.array(float(loss.kink))
    assert np.all(loss(t) >= loss(kink) + loss.slope(kink) * (t - kink) - 1e-15)
    assert loss.slope(kink - 1e-9) < loss.slope(kink + 1e-9)


def test_margins():
    assert_array_equal(losses.margins([1, -2], [[1, 1], [3, 1]], [1, -1]), [-1, -1])


@pytest.mark.parametrize("p", [0.3, 0.5, 1, 1.5, 2, 4])
@given(rng=rngs, lam=log_uniform(0.01, 10), step=log_uniform(0.1, 2))
def test_lp_prox_beats_every_point_of_a_grid(p, rng, lam, step):
    z = np.append(rng.uniform(-4, 4, 5), 0)

    def cost(u):
        return (u - z) ** 2 / 2 + step * lam * np.abs(u) ** p

    best = cost(np.linspace(-4, 4, 1601)[:, None]).min(axis=0)
    assert np.all(cost(Lp(lam, p).prox(z, step)) <= best + 1e-12)


@given(rng=rngs, lam1=log_uniform(0.01, 10), lam2=log_uniform(0.01, 10))
def test_elastic_net_prox_is_optimal(rng, lam1, lam2):
    z = 3 * rng.normal(size=8)
    u = ElasticNet(lam1, lam2).prox(z, 0.5)
    assert_array_equal(u == 0, np.abs(z) <= 0.5 * lam1)
    assert_allclose((u - z + 0.5 * (lam1 * np.sign(u) + 2 * lam2 * u))[u != 0], 0, atol=1e-12)


@pytest.mark.parametrize(("named", "p"), [(L1, 1), (L2, 2)])
def test_lp_includes_l1_and_l2(named, p):
    w = np.array([-2, 0, 0.1, 3])
    assert Lp(0.7, p).value(w) == pytest.approx(named(0.7).value(w))
    assert_allclose(Lp(0.7, p).gradient(w), named(0.7).gradient(w))
    assert_allclose(Lp(0.7, p).prox(w, 0.5), named(0.7).prox(w, 0.5))


@given(rng=rngs, p=st.floats(0.5, 10) | st.just(np.inf))
def test_lp_norm_matches_numpy(rng, p):
    w = rng.normal(size=5)
    assert lp_norm(w, p) == pytest.approx(np.linalg.norm(w, p))


def test_lp_norm_of_zeros_and_of_huge_entries():
    assert lp_norm([0, 0], 3) == 0
    assert lp_norm([3e200, 4e200], 2) == pytest.approx(5e200)


def test_soft_threshold():
    assert_array_equal(soft_threshold([-3, -1, 0, 0.5, 4], 1), [-2, 0, 0, 0, 3])
