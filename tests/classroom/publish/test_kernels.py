import json
import os
from pathlib import Path

import nbformat

from classroom.publish.kernels import run_notebook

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
