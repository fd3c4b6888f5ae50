import gzip
import socket
import threading
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, HTTPServer
from unittest.mock import Mock

import pytest

from classroom.cli.download import download_all
from classroom.course.errors import CourseError
from helpers import data
from helpers.data.download import PUBLISHED_FILES, DownloadError, download

PLANT, HIGGS = PUBLISHED_FILES
PLANT_CSV = data.simulate_power_plant(40).table.to_csv(index=False).encode()
EVENTS = data.simulate_higgs(40).table.assign(KaggleSet=list("tv") * 20)
PAGES = {
    "/plant": PLANT_CSV,
    "/cut": PLANT_CSV,
    "/short": b"\n".join(PLANT_CSV.splitlines()[:11]),
    "/login": b"<html>\n<p>Please sign in</p>\n</html>",
    "/higgs": gzip.compress(EVENTS.to_csv(index=False).encode()),
}


class Publisher(BaseHTTPRequestHandler):
    def do_GET(self):
        if self.path not in PAGES:
            self.send_error(404)
            return
        self.send_response(200)
        self.send_header("Content-Length", len(PAGES[self.path]))
        self.end_headers()
        self.wfile.write(PAGES[self.path][: 100 if self.path == "/cut" else None])

    def log_message(self, *arguments):
        pass


@pytest.fixture
def served(monkeypatch):
    """Point a published file at a page of a local server."""
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with HTTPServer(("127.0.0.1", 0), Publisher) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        address = f"http://127.0.0.1:{server.server_port}"
        yield lambda file, page: replace(file, url=address + page, rows=40)
        server.shutdown()


def test_the_loaders_use_what_was_downloaded(served, tmp_path, monkeypatch):
    bar = Mock()
    download(served(PLANT, "/plant"), tmp_path / "data", progressbar=bar)
    download(served(HIGGS, "/higgs"), tmp_path / "data")
    assert bar.total == len(PLANT_CSV) and bar.update.called and bar.close.called
    monkeypatch.chdir(tmp_path)
    assert (len(data.load_power_plant().table), len(data.load_higgs().table)) == (40, 20)


@pytest.mark.parametrize(
    ("page", "cause"),
    [
        ("/gone", "answered 404"),
        ("/cut", "connection broke"),
        ("/short", "10 rows, not 40"),
        ("/login", "lacks the columns"),
    ],
)
def test_a_failure_names_its_cause_and_changes_nothing(page, cause, served, tmp_path):
    earlier = tmp_path / PLANT.file_name
    earlier.write_text("mine")
    with pytest.raises(DownloadError, match=cause):
        download(served(PLANT, page), tmp_path, force=True)
    assert list(tmp_path.iterdir()) == [earlier] and earlier.read_text() == "mine"


def test_being_offline_is_explained(tmp_path, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with socket.socket() as deaf:  # Bound but not listening, so it refuses connections.
        deaf.bind(("127.0.0.1", 0))
        with pytest.raises(DownloadError, match=r"offline.*simulated data"):
            download(replace(PLANT, url=f"http://127.0.0.1:{deaf.getsockname()[1]}/"), tmp_path)
    assert not list(tmp_path.iterdir())


def test_a_good_copy_is_kept_and_a_bad_one_needs_force(served, tmp_path):
    path = download(served(PLANT, "/plant"), tmp_path)
    assert download(served(PLANT, "/gone"), tmp_path) == path
    path.write_text("mine")
    with pytest.raises(DownloadError, match="already there"):
        download(served(PLANT, "/plant"), tmp_path)
    assert download(served(PLANT, "/plant"), tmp_path, force=True).read_bytes() == PLANT_CSV


def test_the_command_fetches_what_it_can_and_names_the_rest(served, tmp_path, monkeypatch, capsys):
    files = served(PLANT, "/gone"), served(HIGGS, "/higgs")
    monkeypatch.setattr("helpers.data.download.PUBLISHED_FILES", files)
    with pytest.raises(CourseError, match="power plant data: the server answered 404"):
        download_all(tmp_path, force=False)
    assert [path.name for path in tmp_path.iterdir()] == [HIGGS.file_name]
    assert "40 rows" in capsys.readouterr().out
