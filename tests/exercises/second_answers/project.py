"""The project by counting events in a grid of cells, where the model answer fits a line."""

from tests.exercises.rewriting import SecondAnswer

ANSWERS = {}

ANSWERS["train_selector"] = SecondAnswer(
    """
    def train_selector(X, y, weights):
        edges = {0: range(80, 200, 15), 1: range(20, 80, 15), 9: [30, 40, 60]}

        def cell_of(events):
            places = [np.digitize(events[:, j], cuts) for j, cuts in edges.items()]
            return np.ravel_multi_index(places, (9, 5, 4))

        cells = cell_of(X)
        s, b = (np.bincount(cells, weights * (y == label), 180) for label in (1, -1))
        purity = s / (s + b + 100)
        bar = max(purity, key=lambda t: s[purity >= t].sum() ** 2 / (b[purity >= t].sum() + 500))

        def select(new):
            keep = purity[cell_of(new)] >= bar
            return 2 * keep - 1

        return select
    """,
    {
        "array-for-function": ("return select", "return select(X)"),
        "training-rows": ("cell_of(new)", "cells"),
        "scores-for-labels": ("2 * keep - 1", "purity[cell_of(new)]"),
        "undefined-labels": ("2 * keep - 1", "np.sign(np.log(new[:, 0]) * (keep - 0.5))"),
        "zero-for-background": ("2 * keep - 1", "keep.astype(int)"),
        "selector-changes-events": ("        keep =", "        new[new < 0] = 0\n        keep ="),
        "selects-everything": (">= bar", ">= np.log(bar)"),
        "selects-too-few": (">= bar", ">= 0.5"),
        "selects-background": ("2 * keep - 1", "1 - 2 * keep"),
        "learns-nothing": (
            "purity[cell_of(new)] >= bar",
            "(abs(new[:, 0] - 135) < 25) & (new[:, 1] < 35) & (new[:, 9] > 30)",
        ),
    },
)
