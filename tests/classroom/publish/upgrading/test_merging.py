"""One file, merged."""

import json

import nbformat
import pytest
from hypothesis import given
from hypothesis import strategies as st

from classroom.course.notebooks import parse_notebook
from classroom.publish.project_secret import PROJECT
from classroom.publish.upgrading.merging_notebooks import merged_notebook
from classroom.publish.upgrading.merging_text import merged_text
from classroom.publish.upgrading.outlines import outline_of
from classroom.publish.upgrading.three_way import Conflict
from tests.classroom.publish.upgrading.versions import (
    CONFIG,
    code,
    graded,
    made_by,
    notebook,
    sources,
    text,
    write,
)


def merge(base, theirs, ours, path="course/a.ipynb"):
    files = [side if isinstance(side, bytes) else notebook(*side) for side in (base, theirs, ours)]
    merged = merged_notebook(path, outline_of(path, files[0]), *files[1:])
    for content in filter(None, (merged.content, merged.alternative)):
        nbformat.validate(json.loads(content))
    return merged


def cells(short):
    """`a b:x H` is the cell a, the cell b reworded to x, and the heading H."""
    parts = (word.partition(":") for word in short.split())
    return [text(name, "# " * name.isupper() + name + edit) for name, _, edit in parts]


@pytest.mark.parametrize(
    ("base", "theirs", "ours", "kept", "alternative"),
    [
        ("a b", "a:1 b", "a b:2", "a:1 b:2", None),
        ("a b", "a:1 b", "a:1 b", "a:1 b", None),
        ("a b c", "a:1 b c:1", "a:2 b:2 c", "a:1 b:2 c:1", "a:2 b:2 c:1"),
        ("a b", "a", "a:2 b:2", "a:2", None),
        ("a b", "a:1 b", "a", "a:1", None),
        ("a b", "a b:1", "a", "a b:1", "a"),
        ("a b", "a x b", "a y b", "a x y b", None),
        ("a b", "a X x b", "a y b", "a y X x b", None),
        ("a", "a x:1", "a x:2", "a x:1", "a x:2"),
        ("a b c", "c a b", "a b y c:2", "c:2 a b y", None),
        ("a b c", "a b x c:1", "c a b", "c:1 a b x", None),
        ("a b c", "b a c", "a c b", "b a c", "a c b"),
        ("A a B b C", "A a C", "A a B b y z C", "A a C", "A a y z C"),
        ("A a B b C", "A a C", "A a B b Y y C", "A a Y y C", None),
    ],
)
def test_cells_are_merged_and_a_conflict_stays_theirs(base, theirs, ours, kept, alternative):
    merged = merge(cells(base), cells(theirs), cells(ours))
    assert sources(merged.content) == sources(notebook(*cells(kept)))
    assert bool(merged.conflicts) == bool(merged.alternative) == bool(alternative)
    if alternative:
        assert sources(merged.alternative) == sources(notebook(*cells(alternative)))


@pytest.mark.parametrize(
    ("theirs", "ours", "wanted"),
    [
        ("aXcd", "abcY", "aXcY"),
        ("aXcd", "abYd", "aXYd"),
        ("abcdX", "aY", "aYX"),
        ("aXcd", "aYcd", None),
        ("acd", "aYcd", None),
        ("aXcd", "acd", None),
        ("abXcd", "ad", None),
    ],
)
def test_lines_of_one_cell_are_merged(theirs, ours, wanted):
    merged = merge(*([code("a", "\n".join(lines))] for lines in ("abcd", theirs, ours)))
    assert sources(merged.content) == ["\n".join(wanted or theirs)]
    assert bool(merged.conflicts) == (wanted is None)


def test_their_points_go_with_our_code_and_a_cell_in_conflict_stays_whole():
    base, theirs = [graded("t", "old")], [graded("t", "old", points=4)]
    (cell,) = parse_notebook(merge(base, theirs, [graded("t", "new")]).content)["cells"]
    assert cell == graded("t", "new", points=4)
    merged = merge(base, theirs, [graded("t", "new", points=3)])
    assert merged.content == notebook(*theirs)
    assert merged.conflicts == ("cell t: we both changed it",)


def test_running_a_notebook_is_no_edit_and_outputs_stay_with_unchanged_code():
    run = {
        "execution_count": 3,
        "outputs": [{"output_type": "stream", "name": "stdout", "text": "1"}],
        "metadata": {"scrolled": True, "editable": True, "tags": []},
    }
    base, kernel = [code("a"), code("b"), code("c")], {"name": "conda", "display_name": "Mine"}
    theirs = notebook(*(cell | run for cell in base), kernelspec=kernel)
    assert outline_of("a.ipynb", theirs) == outline_of("a.ipynb", notebook(*base))
    merged = merge(base, theirs, [code("a"), code("b", "b = 2")])
    result = parse_notebook(merged.content)
    assert result["cells"] == [code("a") | run, code("b", "b = 2", **run["metadata"])]
    assert result["metadata"] == {"kernelspec": kernel} and not merged.conflicts


def test_a_pasted_picture_is_an_edit():
    pictured = text("a") | {"attachments": {"p.png": {"image/png": "AAAA"}}}
    merged = merge([text("a")], [pictured], [text("a", "New.")])
    assert parse_notebook(merged.content)["cells"] == [pictured | {"source": "New."}]
    assert merge([text("a")], [pictured], []).conflicts


@pytest.mark.parametrize("has_ids", [True, False], ids=["renumbered", "dropped"])
def test_cells_are_found_without_their_ids(has_ids):
    base = [text("a"), code("b", "x\ny\nz"), graded("t", "p\nq")]
    theirs = [text("0", "About a."), code("1", "X\ny\nz"), graded("t", "P\nq") | {"id": "2"}]
    if not has_ids:
        theirs = [{key: value for key, value in cell.items() if key != "id"} for cell in theirs]
    ours = [text("a", "New."), code("b", "x\ny\nZ"), graded("t", "p\nQ"), text("n")]
    merged = merge(base, notebook(*theirs, minor=4 + has_ids), ours)
    assert sources(merged.content) == ["New.", "X\ny\nZ", "P\nQ", "About n."]


@pytest.mark.parametrize("typed", ['secret="one"', "secret = 'déjà \\1 vu'"])
def test_the_secret_stays_theirs_in_a_line_that_we_rewrite(typed):
    base, theirs = [code("t", 'old(secret="zero")')], [code("t", f"old({typed})")]
    merged = merge(base, theirs, [code("t", 'new(2, secret="fresh")')], PROJECT)
    assert sources(merged.content) == [f"new(2, {typed})"] and not merged.conflicts


def test_a_secret_that_is_computed_stays_too():
    base, theirs = [code("t", 'a\nf(secret="zero")')], [code("t", "a\nf(secret=mine())")]
    merged = merge(base, theirs, [code("t", 'b\nf(secret="fresh")')], PROJECT)
    assert sources(merged.content) == ["b\nf(secret=mine())"] and not merged.conflicts


@st.composite
def edited(draw, side):
    names = [name for name in "abcde" if draw(st.integers(0, 4))] + [side]
    names = draw(st.permutations(names)) if draw(st.booleans()) else names
    return [text(name, name + draw(st.sampled_from(["", "", side]))) for name in names]


@given(edited("x"), edited("y"))
def test_no_edit_is_lost_and_none_of_ours_is_dropped_unannounced(theirs, ours):
    base = cells("a b c d e")
    merged = merge(base, theirs, ours)
    kept = parse_notebook(merged.content)["cells"]
    other = parse_notebook(merged.alternative or merged.content)["cells"]
    deleted = set("abcde") - {cell["id"] for cell in theirs}
    assert all(cell in kept for cell in theirs if cell not in base)
    assert not deleted & {cell["id"] for cell in kept + other}
    assert all(cell in other for cell in ours if cell not in base and cell["id"] not in deleted)
    assert sources(merge(base, base, ours).content) == sources(notebook(*ours))
    assert merge(base, theirs, base).content == notebook(*theirs)


def merged_configuration(folder, theirs, ours):
    course = made_by({"nbgrader_config.py": theirs}, folder)
    return merged_text(course, "nbgrader_config.py", outline_of("c.py", CONFIG), theirs, ours)


@pytest.mark.parametrize("end", [b"\n", b"\r\n"])
def test_their_settings_stay_beside_our_new_ones(tmp_path, end):
    def their_edits(config):
        return (config.replace(b'""', b'"UTC"') + b"c.Mine.x = 1\n").replace(b"\n", end)

    ours = CONFIG.replace(b"= 120", b"= 240").replace(b"= 20\n", b"= 20\nc.New.y = 2\n")
    assert merged_configuration(tmp_path, their_edits(CONFIG), ours) == their_edits(ours)


@pytest.mark.parametrize(
    ("their_line", "our_line", "cause"),
    [
        (b"c.Sandbox.required = False", b"c.Sandbox.required = True", "c.Sandbox.required"),
        (b"c.CourseDirectory.root = 'x'", b"c.CourseDirectory.db_url = 'sqlite://'", "db_url"),
        (b"del get_config", b"get_config()", "would not run"),
    ],
)
def test_no_line_of_ours_overrules_theirs(tmp_path, their_line, our_line, cause):
    theirs = CONFIG.replace(b"\n\n", b"\n" + their_line + b"\n\n", 1)
    with pytest.raises(Conflict, match=cause):
        merged_configuration(tmp_path, theirs, CONFIG + our_line + b"\n")


def test_a_new_limit_is_taken_only_before_there_is_work(tmp_path):
    ours = CONFIG.replace(b"= 20", b"= 10")
    assert merged_configuration(tmp_path, CONFIG, ours) == ours
    write(tmp_path, {"source/ps1/a.ipynb": notebook(), "submitted/ada/ps1/a.ipynb": notebook()})
    with pytest.raises(Conflict, match=r"c\.Grader\.cell_seconds"):
        merged_configuration(tmp_path, CONFIG, ours)


def test_their_git_patterns_come_after_ours():
    base = outline_of(".gitignore", b"/old/\n/deleted/\n/kept/\n")
    theirs, ours = b"!/notes/\n/old/\n/kept/\n", b"/*\n/deleted/\n/kept/\n"
    assert merged_text(None, ".gitignore", base, theirs, ours) == b"/*\n/kept/\n!/notes/\n"
