"""Settings and fixtures that every suite shares."""

import os
import sysconfig
from pathlib import Path

import pytest
from hypothesis import settings

# Taken out of the environment, so that a test sees published data only when it asks for it.
# The second name carries the folder to pytest-xdist's workers.
PUBLISHED_DATA = os.environ.pop("MLCOURSE_DATA", None) or os.environ.get("MLCOURSE_TEST_DATA")
if PUBLISHED_DATA:
    os.environ["MLCOURSE_TEST_DATA"] = str(Path(PUBLISHED_DATA).resolve())

# As in an activated environment: stock nbgrader looks for `alembic` on PATH.
os.environ["PATH"] = os.pathsep.join([sysconfig.get_path("scripts"), *os.get_exec_path()])

# Tests already run on every core; more BLAS threads would only compete.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

LONGEST_FILES = (
    *("site", "lectures", "commands", "installing", "term", "player", "wheels", "mutants"),
    *(
        "agreement",
        "assignments",
        "colab_versions",
        "windows",
        "marks",
        "standing",
        "confinement",
        "sweep",
        "desk",
    ),
)

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=30, database=None)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--no-skips", action="store_true", help="count a skipped test as a failure")


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(items):
    """A long file that started last would leave the other cores idle."""
    places = {f"test_{name}": place for place, name in enumerate(LONGEST_FILES)}
    items.sort(key=lambda item: places.get(item.path.stem, len(places)))


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    report = yield
    if report.skipped and item.config.getoption("--no-skips"):
        report.outcome = "failed"
        report.longrepr = f"Skipped under --no-skips: {report.longrepr}"
    return report


@pytest.fixture(scope="session")
def repository():
    return Path(__file__).resolve().parents[1]


@pytest.fixture(scope="session")
def published_data():
    """The folder of published data sets and certified results."""
    if not PUBLISHED_DATA:
        pytest.skip("needs the published data sets: set MLCOURSE_DATA to their folder")
    return Path(os.environ["MLCOURSE_TEST_DATA"])
