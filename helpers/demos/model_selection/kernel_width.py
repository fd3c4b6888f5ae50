"""A kernel density estimate, judged on its own points and on held-out ones."""

import numpy as np
from numpy.typing import NDArray

from helpers.demos import FIT, GUIDE, TRAINING, TRUTH, VALIDATION, Choice, LiveFigure, LogSlider
from helpers.density import kde_density, kde_log_likelihood

Array = NDArray[np.float64]

# Two peaks in a spectrum of masses, in GeV.
CENTRES, SPREADS, SHARES = np.array([91.0, 125.0]), np.array([7.0, 5.0]), np.array([0.7, 0.3])
MASSES = np.linspace(60, 150, 361)
WIDTHS = np.logspace(-1, 1.7, 28)
SIZES = {"15": 15, "60": 60, "240": 240}
HELD_OUT = 200
LOWEST = -6


def _simulate_masses(n: int, rng: np.random.Generator) -> Array:
    peak = rng.choice(len(SHARES), n, p=SHARES)
    return rng.normal(CENTRES[peak], SPREADS[peak])


def kernel_width() -> LiveFigure:
    """The estimate beside its training and held-out log-likelihood, against the width."""
    rng = np.random.default_rng(0)
    masses, validation = _simulate_masses(max(SIZES.values()), rng), _simulate_masses(HELD_OUT, rng)
    peaks = [kde_density([c], MASSES, s) for c, s in zip(CENTRES, SPREADS, strict=True)]

    def log_likelihoods(n: int, width: float) -> list[float]:
        train = masses[:n]
        return [kde_log_likelihood(train, points, width) for points in (train, validation)]

    scores = {name: np.array([log_likelihoods(n, z) for z in WIDTHS]) for name, n in SIZES.items()}

    live = LiveFigure(
        "Left: a kernel estimate of a density with two peaks. Right: the training log-likelihood "
        "rises without end as the width shrinks, while the validation log-likelihood has a peak.",
        columns=2,
    )
    left, right = live.axes
    left.plot(MASSES, SHARES @ peaks, **TRUTH.line, linewidth=1.6, label="truth")
    left.set(xlim=MASSES[[0, -1]], ylim=(-0.006, 0.1), title="simulated masses")
    left.set(xlabel="mass (GeV)", ylabel="density (1/GeV)")
    right.set(xscale="log", xlim=(0.09, 56), ylim=(LOWEST - 0.1, -1))
    right.set(xlabel="kernel width (GeV)", ylabel="mean log-likelihood")
    right.set_xticks([0.1, 1, 10], ["0.1", "1", "10"])

    estimate = live.line(left, **FIT.line, linewidth=1.8, label="estimate")
    (rug,) = left.plot([], [], "|", color=TRAINING.colour, markersize=9)
    (training,) = right.plot([], [], **TRAINING.line, label="training")
    (held_out,) = right.plot([], [], **VALIDATION.line, label=f"validation ({HELD_OUT} points)")
    cursor = live.line(right, color=GUIDE.colour, linewidth=1)
    marks = live.line(right, **FIT.points, markersize=9)
    live.handle(marks, point=0, x="width")
    live.legend()

    def arrange(size: str) -> None:
        rug.set_data(masses[: SIZES[size]], np.full(SIZES[size], -0.003))
        training.set_data(WIDTHS, scores[size][:, 0])
        held_out.set_data(WIDTHS, scores[size][:, 1])

    def update(width: float, size: str) -> str:
        row = np.abs(np.log(WIDTHS / width)).argmin()
        seen, unseen = scores[size][row]
        train = masses[: SIZES[size]]
        at = np.union1d(MASSES, train)  # So that the tip of each narrow spike is drawn.
        estimate.set_data(at, kde_density(train, at, WIDTHS[row]))
        cursor.set_data([WIDTHS[row]] * 2, [LOWEST - 1, 0])
        marks.set_data([WIDTHS[row]] * 2, [seen, unseen])
        off_scale = ", below the axis" if unseen < LOWEST else ""
        return (
            f"The mean log-likelihood is **{seen:.2f}** on the training points and "
            f"**{unseen:.2f}** on the validation points{off_scale}. Validation prefers a width of "
            f"**{WIDTHS[scores[size][:, 1].argmax()]:.1f} GeV**."
        )

    live.scenes(arrange, "size")
    return live.start(
        update,
        width=LogSlider("kernel width (GeV)", 0.1, 10**1.7, value=10**-0.3, step=0.1),
        size=Choice("training points", list(SIZES), value="60"),
    )
