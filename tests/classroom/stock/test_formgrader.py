"""Formgrader in Chromium, on work that `mlcourse grade` graded."""

import json

import pytest
from nbgrader.api import Gradebook

from classroom.course.notebooks import new_cell
from tests.browser.fixtures import browser, page  # noqa: F401
from tests.browser.servers import jupyter_server
from tests.classroom.courses import grade, run, submit

SCRIPT = "window.ran = true"
MARKUP = (
    f"<script>{SCRIPT}</script> <img src=x onerror='{SCRIPT}'> <svg onload='{SCRIPT}'></svg>"
    f"<iframe srcdoc='<script>parent.ran = true</script>'></iframe>"
)
OUTPUTS = f"""
from IPython.display import HTML, SVG, Javascript, Latex, Markdown, display
markup = {MARKUP!r}
display(HTML(markup), Markdown(markup), Latex(markup), Javascript({SCRIPT!r}))
display(SVG('<svg onload="{SCRIPT}"></svg>'))
display({{"image/png": 'x" onerror="{SCRIPT}'}}, raw=True)
print(markup)
raise ValueError(markup)
"""


@pytest.mark.slow
def test_a_manual_mark_survives_a_regrade_and_no_script_runs(course, paper, page):  # noqa: F811
    answer = "![p](http://example.invalid/p.png) ![x](attachment:gone.png) "
    answer += f"The MAE, since $a<b$. {MARKUP}\n\n```mermaid\n{MARKUP}\n```"
    work = paper.filled_in(paper.model | {"which_score": answer})
    work["cells"] += [new_cell("code", "outputs", OUTPUTS), new_cell("raw", "raw", MARKUP)]
    submit(course, "ann", work)
    grade(course, "ps1")
    with Gradebook(course.db_url) as gradebook:
        submission = gradebook.find_submission_notebook("ps1", "ps1", "ann").id

    with jupyter_server(course.root) as server:
        page.context.route(
            lambda url: not url.startswith(server.address), lambda route: route.abort()
        )
        requested = []
        page.on("request", lambda request: requested.append(request.url))
        page.goto(server.url("formgrader"))
        page.goto(server.url(f"formgrader/submissions/{submission}/?index=0"))
        assert page.locator(".mlcourse-verdict").count() == 8
        assert "chooses the MAE" in page.content()  # The marker sees the rubric.
        page.wait_for_function("document.getElementById('check_mse').placeholder === '2'")
        with page.expect_response(lambda response: response.request.method == "PUT"):
            page.locator("input#which_score").fill("1.5")
            page.locator("input#which_score").blur()
        assert page.evaluate("window.ran") is None
        assert not [url for url in requested if "example.invalid" in url]

    run(course, "mlcourse", "grade", "ps1", "--force")
    (ann,) = json.loads(run(course, "mlcourse", "marks", "ps1", "--json").stdout)
    assert (ann["points"], ann["unmarked"]) == (18.5, ["repeated_column", "better_camera"])
