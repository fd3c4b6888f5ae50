import json
import os
from pathlib import Path

import nbformat
import psutil
import pytest

from classroom.publish.kernels import private_sockets, run_notebook, start_kernel
from classroom.publish.release import release
from tests.browser import lab
from tests.browser.fixtures import browser, page  # noqa: F401
from tests.browser.servers import jupyter_server
from tests.classroom.authoring import cell, write_source

LOOK_AT_ITSELF = """import json, os, zmq
app = get_ipython().kernel.parent
address = app.iopub_thread.socket.get_string(zmq.LAST_ENDPOINT)
folder = os.path.dirname(address.removeprefix("ipc://"))
print(json.dumps([address, folder, os.stat(folder).st_mode & 0o777, os.getcwd()]))"""

AUTOTESTS = """python3:
    dispatch: "type({{snippet}})"
    normalize: "str({{snippet}})"
    check: 'assert {{snippet}} != "{{value}}"'
    templates: {default: [{test: "{{snippet}}", fail: ""}]}
"""


def test_only_the_instructors_account_can_hear_the_cells_that_run(tmp_path, monkeypatch):
    (long := tmp_path / ("long" * 30)).mkdir()
    monkeypatch.setattr("tempfile.tempdir", os.fspath(long))
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(LOOK_AT_ITSELF)])
    run_notebook(notebook, tmp_path)
    address, folder, mode, worked_in = json.loads(notebook.cells[0].outputs[0].text)
    assert address.startswith("ipc://") and mode == 0o700
    assert Path(worked_in) == tmp_path and not Path(folder).exists()


def test_so_it_is_when_nbgrader_fills_in_autotest_lines(course):
    # The grader has no kernel, so the test that is generated demands another value.
    answer = "way = hasattr(ip := get_ipython(), 'kernel') and ip.kernel.parent.transport"
    cells = [cell("answer", "way", answer), cell("tests", "test_way", "### AUTOTEST way", 1)]
    write_source(course, "lab", "lab", cells)
    (course.source / "lab" / "autotests.yml").write_text(AUTOTESTS)
    release(course, "lab", thorough=False)
    assert 'str(way) != \\"ipc\\"' in (course.release / "lab" / "lab.ipynb").read_text()


def test_a_kernel_that_never_answers_is_given_up_and_stopped(tmp_path):
    stuck = ["--IPKernelApp.exec_lines=import time; time.sleep(600)"]
    with private_sockets() as config, pytest.raises(RuntimeError, match="didn't respond"):
        start_kernel(config, 1, cwd=tmp_path, extra_arguments=stuck)
    children = psutil.Process().children()
    assert [c for c in children if c.as_dict(["cwd"])["cwd"] == str(tmp_path)] == []


@pytest.mark.slow
def test_the_manuals_option_does_the_same_for_jupyterlab(page, tmp_path):  # noqa: F811
    cells, kernel = [nbformat.v4.new_code_cell(LOOK_AT_ITSELF)], {"name": "python3"}
    metadata = {"kernelspec": kernel | {"display_name": "Python 3"}}
    nbformat.write(nbformat.v4.new_notebook(cells=cells, metadata=metadata), tmp_path / "a.ipynb")
    with (
        jupyter_server(tmp_path, "--KernelManager.transport=ipc") as server,
        lab.running_notebook(page, server, "a.ipynb"),
    ):
        address, _, mode, _ = json.loads(lab.printed(page))
    assert address.startswith("ipc://") and mode == 0o700
