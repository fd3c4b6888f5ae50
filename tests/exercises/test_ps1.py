"""What problem set 1 says in its model answers, and its demo."""

import numpy as np
import pytest

from helpers.demos.assignments.ps1 import faulty_meter
from tests.exercises.harness import model_namespace
from tests.exercises.stories import run_cells, says
from tests.lectures.captions import bold_numbers
from tests.lectures.decks import illegible_parts


def test_the_two_faults_of_the_meter():
    demo = faulty_meter(*(model_namespace("ps1")[name] for name in ("fit_line", "rmse", "mae")))
    _, few_rmse, few_mae = bold_numbers(demo.set(count=2, error=80))
    _, many_rmse, many_mae = bold_numbers(demo.set(count=16, error=10))
    assert says("ps1", f"{few_rmse} MW for the two large errors and {many_rmse} MW for the sixteen")
    assert says("ps1", f"the MAE is about {few_mae} and {many_mae} MW")
    assert illegible_parts(demo.axes[0].figure) == []
    demo.close()


def test_a_longer_fall_helps_more_than_a_faster_camera():
    estimates = run_cells("ps1", "records", "throws")[0]["estimates"]
    first, faster, longer = (np.std(values) for values in estimates.values())
    assert says("ps1", "by a factor of about 2") and first / faster == pytest.approx(2, abs=0.25)
    assert says("ps1", "by a factor of 4") and first / longer == pytest.approx(4)
