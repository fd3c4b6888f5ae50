"""What a graded notebook's test cells say, and how much of that a student may see."""

from classroom.course.cleaning import Output, harmless_markdown_cell, harmless_output
from classroom.course.notebooks import (
    Cell,
    is_code,
    is_locked,
    is_test,
    public_part,
    verdict_record,
    without_unshown_pictures,
)
from helpers.exercises.framework.verdict import MIME_TYPE, Verdict


def harmless_cell(cell: Cell) -> Cell:
    """A graded cell with nothing in it that a browser would run."""
    if is_code(cell):
        record = verdict_record(cell) if is_test(cell) else None
        outputs = [
            harmless_output(o) for o in cell["outputs"] if MIME_TYPE not in o.get("data", {})
        ]
        if record:  # Drawn again from its words, since cleaning would strip its colours.
            data = Verdict.from_record(record)._repr_mimebundle_()
            outputs.insert(0, {"output_type": "display_data", "data": data, "metadata": {}})
        return cell | {"outputs": [output for output in outputs if output]}
    if is_locked(cell) and cell["cell_type"] == "markdown":
        return cell
    return harmless_markdown_cell(cell | {"cell_type": "markdown"}, cell.get("attachments"))


def is_failure(output: Output) -> bool:
    """By nbgrader's rule for a test cell."""
    return output["output_type"] == "error" or output.get("name") == "stderr"


def without_secrets(cell: Cell) -> Cell:
    """A graded cell without hidden tests or a mark scheme, in its source or in its outputs."""
    if not is_locked(cell) or (source := public_part(cell["source"])) == cell["source"]:
        return cell
    if not is_code(cell):
        return without_unshown_pictures(cell | {"source": source})
    # Tracebacks quote the hidden code, and a student's function may print its hidden input.
    outputs = [output for output in cell["outputs"] if MIME_TYPE in output.get("data", {})]
    for output in filter(is_failure, cell["outputs"]):
        kind = output.get("ename", "Failure")
        words = f"{kind}: a test in this cell failed. Some of its tests are hidden."
        outputs.append({"output_type": "error", "ename": kind, "evalue": "", "traceback": [words]})
        break
    return cell | {"source": source, "outputs": outputs}
