"""Fetch the published data sets that the loaders prefer to their simulators."""

import os
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pooch
import requests  # The transport under pooch, whose errors it passes on.

from helpers.data import higgs, power_plant
from helpers.data.tables.errors import TableError

__all__ = ["PUBLISHED_FILES", "DownloadError", "PublishedFile", "download"]

_TIMEOUT_SECONDS = 30


class DownloadError(OSError):
    """A file could not be fetched or is not the published one. Nothing was changed."""


@dataclass(frozen=True)
class PublishedFile:
    """`count_rows` reads a copy as its loader would, so it also checks the columns and values."""

    title: str
    url: str
    file_name: str
    rows: int
    count_rows: Callable[[Path], int]


PUBLISHED_FILES = (
    PublishedFile(
        title="UCI power plant",
        url="https://archive.ics.uci.edu/static/public/294/data.csv",
        file_name=power_plant.FILE_NAMES[0],
        rows=power_plant.PUBLISHED_ROWS,
        count_rows=lambda path: len(power_plant.read_power_plant(path).table),
    ),
    PublishedFile(
        title="ATLAS Higgs challenge",
        url="http://opendata.cern.ch/record/328/files/atlas-higgs-challenge-2014-v2.csv.gz",
        file_name=higgs.FILE_NAMES[0],
        rows=higgs.PUBLISHED_ROWS,
        count_rows=lambda path: higgs.read_and_count(path)[1],
    ),
)


def download(
    file: PublishedFile,
    folder: str | os.PathLike[str],
    *,
    progressbar: Any = None,
    force: bool = False,
) -> Path:
    """Put a verified copy of `file` in `folder` and return its path, or raise `DownloadError`.

    A good copy that is already there is kept, and a bad one is replaced only with `force`. The
    file appears whole or not at all. `progressbar` is like tqdm's: it has a settable `total`, in
    bytes, and the methods `update(n)`, `reset()` and `close()`.
    """
    target = Path(folder) / file.file_name
    if target.exists() and not force:
        if fault := _fault(file, target):
            raise DownloadError(
                f"{target} is already there, but is not the published file: {fault} "
                "Move it away or delete it, then try again."
            )
        return target
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".download-", dir=target.parent) as scratch:
            copy = Path(scratch) / file.file_name
            _fetch(file, copy, target, progressbar)
            if fault := _fault(file, copy):
                raise DownloadError(f"{file.url} did not send the published file: {fault}")
            copy.replace(target)
    except DownloadError:
        raise
    except OSError as error:
        raise DownloadError(f"Cannot write {target}: {error}.") from error
    return target


def _fetch(file: PublishedFile, copy: Path, target: Path, progressbar: Any) -> None:
    downloader = pooch.HTTPDownloader(
        progressbar=False if progressbar is None else progressbar,
        chunk_size=1 << 16,
        timeout=_TIMEOUT_SECONDS,
        headers={"Accept-Encoding": "identity"},  # So that the length is the file's own.
    )
    try:
        downloader(file.url, str(copy), None)
    except requests.RequestException as error:
        if error.response is not None:
            cause = f"the server answered {error.response.status_code} {error.response.reason}"
        elif isinstance(error, requests.exceptions.ChunkedEncodingError):
            cause = "the connection broke part of the way through"
        elif isinstance(error, requests.exceptions.SSLError):
            cause = "the server's certificate could not be verified"
        else:
            cause = "the server could not be reached, so you may be offline"
        raise DownloadError(
            f"Could not download the {file.title} data: {cause}. Try again later, or save "
            f"{file.url} as {target} yourself. Until then the course uses simulated data."
        ) from error


def _fault(file: PublishedFile, path: Path) -> str | None:
    try:
        rows = file.count_rows(path)
    except TableError as error:
        return str(error)
    return None if rows == file.rows else f"it has {rows:,} rows, not {file.rows:,}."
