"""In a real kernel, running a cell again frees what its last run displayed."""

from jupyter_client.manager import run_kernel

CENSUS = """
import gc
from ipywidgets.widgets.widget import _instances
from matplotlib.figure import Figure
from helpers.demos.start_here import first_fit, quiz

def census():
    gc.collect()
    return [len(_instances), sum(type(item) is Figure for item in gc.get_objects())]
"""


def test_a_cell_run_again_leaks_nothing_and_spares_other_cells():
    with run_kernel() as client:

        def run(code, cell=None):
            content = {"code": code, "silent": False, "user_expressions": {"n": "census()"}}
            metadata = {"cellId": cell} if cell else {}
            client.shell_channel.send(
                client.session.msg("execute_request", content, metadata=metadata)
            )
            reply = client.get_shell_msg(timeout=180)["content"]
            assert reply["status"] == "ok", reply
            return eval(reply["user_expressions"]["n"]["data"]["text/plain"])

        assert run(CENSUS) == [0, 0]
        widgets, figures = run("first_fit()", "a")
        assert widgets > 0 and figures == 1
        assert run("first_fit()  # edited", "a") == [widgets, 1]
        assert run("kept = first_fit(); kept", "b") == [2 * widgets, 2]
        assert run("kept.set(n=20)", "b") == [2 * widgets, 2]
        # A front end that does not name its cells.
        assert run("display(quiz(), first_fit())") == run("display(quiz(), first_fit())")
