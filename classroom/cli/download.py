"""`mlcourse data`: fetch the published data sets, with a progress bar."""

from pathlib import Path

from rich import progress

from classroom.cli.console import err, say
from classroom.course.errors import CourseError
from helpers.data import download


class _Bar:
    """Rich's bar behind the tqdm interface that pooch expects."""

    def __init__(self, bars: progress.Progress, title: str) -> None:
        self.total = 0
        self._bars, self._task = bars, bars.add_task(title, total=None)

    def update(self, size: int) -> None:
        self._bars.update(self._task, total=self.total or None, advance=size)

    def reset(self) -> None:
        self._bars.reset(self._task)

    def close(self) -> None:
        pass


def download_all(folder: Path, force: bool) -> None:
    """One file's failure does not stop the next."""
    failures = []
    columns = ("{task.description}", progress.BarColumn(), progress.DownloadColumn())
    for file in download.PUBLISHED_FILES:
        try:
            with progress.Progress(*columns, console=err, transient=True) as bars:
                bar = _Bar(bars, file.title)
                path = download.download(file, folder, progressbar=bar, force=force)
            say(f"{file.title}: {file.rows:,} rows in {path}")
        except download.DownloadError as error:
            failures.append(str(error))
    if failures:
        raise CourseError("\n".join(failures))
