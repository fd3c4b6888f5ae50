"""The `lecture` fixture: in test_NN_*.py, lecture NN after it has run from top to bottom."""

import re

import pytest

from tests.lectures.running import lecture_paths, read_cells, run_lecture

READS_PUBLISHED_DATA = re.compile(r"\bload_(power_plant|heights|higgs)\(")


def lecture_of(module):
    (path,) = lecture_paths(re.search(r"test_(\d\d)", module.__name__)[1])
    return path


def pytest_generate_tests(metafunc):
    if "lecture" in metafunc.fixturenames:
        cells = read_cells(lecture_of(metafunc.module))
        both = any(READS_PUBLISHED_DATA.search(c.source) for c in cells if c.cell_type == "code")
        variants = ["default", "published"] if both else ["default"]
        metafunc.parametrize("lecture", variants, indirect=True, scope="module")


@pytest.fixture(scope="module")
def lecture(request):
    published = request.param == "published"
    with pytest.MonkeyPatch.context() as patch:
        if published:
            patch.setenv("MLCOURSE_DATA", str(request.getfixturevalue("published_data")))
        run = run_lecture(lecture_of(request.module), published)
        yield run
    run.close()
