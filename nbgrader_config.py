"""Settings for stock `nbgrader` and for `mlcourse`. Run both from this folder."""

from pathlib import Path

c = get_config()  # noqa: F821
root = Path(__file__).resolve().parent

c.CourseDirectory.root = str(root)
c.CourseDirectory.course_id = "mlcourse"

# On JupyterHub, name the shared exchange folder here instead.
c.Exchange.root = str(root / "exchange")
(root / "exchange").mkdir(exist_ok=True)

# The time zone of due dates and of Moodle's hand-in times, such as "Europe/Paris".
c.Course.timezone = ""

# Each day or part of a day after the grace period costs this share of the score.
c.LatePolicy.percent_per_day = 0
c.LatePolicy.grace_minutes = 0

# What `mlcourse grade` allows a submission. Times count computing, not waiting for a core.
c.Grader.call_seconds = 5
c.Grader.cell_seconds = 20
c.Grader.submission_seconds = 300
c.Grader.memory_megabytes = 2048
c.Grader.processes = 0
c.Grader.output_megabytes = 2
c.Grader.submission_megabytes = 100

# The rest adapts stock nbgrader to this course.

# A fresh clone has release/ but no gradebook, so generate_assignment would skip every assignment
# without registering it. Forcing it is safe until work is graded; after that, autograde registers.
c.GenerateAssignment.force = not any(root.glob("autograded/*/*"))
c.Autograde.pre_convert_hook = "classroom.stock.register_if_missing"

# Rubrics stand in the locked cell of their question, where formgrader shows them to the marker.
c.ClearMarkScheme.enforce_metadata = False

# A skipped test cell has no output, which nbgrader takes for full marks.
c.Execute.skip_cells_with_tag = ""
c.Execute.timeout = 120

c.HTMLExporter.preprocessors = ["classroom.stock.MakeHarmless"]
c.GenerateFeedback.preprocessors = [
    "nbgrader.preprocessors.GetGrades",
    "classroom.stock.HideSecrets",
    "nbconvert.preprocessors.CSSHTMLHeaderPreprocessor",
]
c.AssignLatePenalties.plugin_class = "classroom.stock.LatePenalty"
c.ExportApp.plugin_class = "classroom.stock.ExportWithoutFalseZeros"
