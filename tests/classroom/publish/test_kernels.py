import json
import os
from pathlib import Path

import nbformat
import pytest

from classroom.publish.kernels import run_notebook
from tests.browser import lab
from tests.browser.fixtures import browser, page  # noqa: F401
from tests.browser.servers import jupyter_server

LOOK_AT_ITSELF = """import json, os, zmq
app = get_ipython().kernel.parent
address = app.iopub_thread.socket.get_string(zmq.LAST_ENDPOINT)
folder = os.path.dirname(address.removeprefix("ipc://"))
print(json.dumps([address, folder, os.stat(folder).st_mode & 0o777, os.getcwd()]))"""


def test_only_the_instructors_account_can_hear_the_cells_that_run(tmp_path, monkeypatch):
    (long := tmp_path / ("long" * 30)).mkdir()
    monkeypatch.setattr("tempfile.tempdir", os.fspath(long))
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(LOOK_AT_ITSELF)])
    run_notebook(notebook, tmp_path)
    address, folder, mode, worked_in = json.loads(notebook.cells[0].outputs[0].text)
    assert address.startswith("ipc://") and mode == 0o700
    assert Path(worked_in) == tmp_path and not Path(folder).exists()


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
