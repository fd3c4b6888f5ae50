"""nbgrader's configuration, read from every place where nbgrader looks, and in its order."""

import logging
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from traitlets.config import Config
from traitlets.config.loader import LazyConfigValue

from classroom.course.errors import CourseError

CONFIG_FILE = "nbgrader_config.py"
# Settings that mlcourse cannot follow, each with the values that are no trouble.
Unsupported = Mapping[str, tuple[Any, ...]]
OF_THE_LAYOUT: Unsupported = {
    "CourseDirectory.directory_structure": tuple(
        slash.join(["{nbgrader_step}", "{student_id}", "{assignment_id}"]) for slash in "/\\"
    ),
    "CourseDirectory.student_id": ("*",),
    "CourseDirectory.notebook_id": ("*",),
}
OF_STOCKS_GRADER: Unsupported = {
    "Autograde.sanitize_preprocessors": (),
    "Autograde.autograde_preprocessors": (),
    "Autograde.pre_convert_hook": (None, "classroom.stock.register_if_missing"),
    "Autograde.post_convert_hook": (None,),
    "Autograde.create_student": (True,),
    **{f"{section}.kernel_name": ("", "python3") for section in ("Execute", "ExecutePreprocessor")},
}


def read_config(folder: Path | None) -> Config:
    """The machine's and the account's settings, overruled by those in `folder`."""
    # nbgrader's command is such an application, and importing nbgrader itself takes seconds.
    from jupyter_core.application import JupyterApp
    from traitlets.config import Application

    app = JupyterApp(config_file_name=Path(CONFIG_FILE).stem, raise_config_file_errors=True)
    app.log_level = logging.CRITICAL
    try:
        app.load_config_file()
        if folder:
            Application.load_config_file(app, CONFIG_FILE, str(folder))
            root = folder / app.config.CourseDirectory.get("root", ".")
            if root.resolve() != folder:
                Application.load_config_file(app, CONFIG_FILE, str(root))
    except Exception as error:
        raise CourseError(f"{_file_that_raised(error)} does not run: {error!r}") from error
    return app.config


def setting(config: Config, name: str, default: Any) -> Any:
    """`name` is written "Section.setting". A line such as `.append(…)` changes the default."""
    section, _, key = name.partition(".")
    value = config[section].get(key, default)
    return value.get_value(default) if isinstance(value, LazyConfigValue) else value


def follows_late_plugin(config: Config) -> bool:
    """Whether a plugin of the instructor's own says what late work costs."""
    ours = "classroom.stock.LatePenalty"
    return config.AssignLatePenalties.get("plugin_class", ours) != ours


def refuse_unsupported(config: Config, unsupported: Unsupported) -> None:
    for name, harmless in unsupported.items():
        section, _, key = name.partition(".")
        if key in config[section] and config[section][key] not in harmless:
            raise CourseError(
                f"mlcourse cannot follow c.{name}, so nothing was done. Take that setting out of "
                f"{CONFIG_FILE}, here or in a folder that `jupyter --paths` lists under config."
            )


def _file_that_raised(error: Exception) -> str:
    name, trace = getattr(error, "filename", None) or "A configuration file", error.__traceback__
    while trace:
        file = trace.tb_frame.f_code.co_filename
        name, trace = file if file.endswith("_config.py") else name, trace.tb_next
    return str(name)
