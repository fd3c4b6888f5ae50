"""Settings for stock `nbgrader` and for `mlcourse`. Run both from this folder."""

from pathlib import Path
from urllib.parse import quote

c = get_config()  # noqa: F821
root = Path(__file__).resolve().parent

c.CourseDirectory.root = str(root)
c.CourseDirectory.course_id = "mlcourse"

# On JupyterHub, name the shared exchange folder here instead.
c.Exchange.root = str(root / "exchange")
(root / "exchange").mkdir(exist_ok=True)

# term.toml holds the term's policy. The next three settings count where it is silent, or until it
# has a start date.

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

# Windows and macOS cannot confine submissions. False lets them run there with your own rights.
c.Sandbox.required = True

# The rest adapts stock nbgrader to this course.

# nbgrader would read a ? or % in this folder's name as part of the database's address.
c.CourseDirectory.db_url = "sqlite:///" + quote(str(root / "gradebook.db"))

# nbgrader's commands and formgrader's buttons go through mlcourse.
c.GenerateAssignment.exporter_class = "classroom.stock.Release"
c.ExchangeFactory.release_assignment = "classroom.stock.ReleaseBlank"
c.ExchangeFactory.collect = "classroom.stock.Collect"
c.Autograde.exporter_class = "classroom.stock.Grade"
c.GenerateFeedback.exporter_class = "classroom.stock.Feedback"
c.ExportApp.plugin_class = "classroom.stock.ExportWithoutFalseZeros"
c.HTMLExporter.preprocessors = ["classroom.stock.MakeHarmless"]

# Rubrics stand in the locked cell of their question, where formgrader shows them to the marker.
c.ClearMarkScheme.enforce_metadata = False

# For `nbgrader validate`. A skipped test cell has no output, which nbgrader takes for full marks.
c.Execute.skip_cells_with_tag = ""
c.Execute.timeout = 120
