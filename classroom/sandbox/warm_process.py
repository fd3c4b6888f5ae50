"""The warm process. It has the libraries loaded, holds no test and no student's work, and forks.

It starts from a clean environment, with a socket to its judge as standard input.
"""

import contextlib
import gc
import importlib
import json
import os
import random
import shutil
import signal
import socket
import sys
import tempfile
from pathlib import Path
from typing import NoReturn

import numpy as np

from classroom.course.limits import Limits
from classroom.sandbox.child import Child
from classroom.sandbox.confinement import Confinement, die_with_parent, limit_resources
from classroom.sandbox.denials import watch_denials
from classroom.sandbox.messages import frame
from classroom.sandbox.shell import GradingShell
from helpers.exercises.framework.lookup import built_in_assignments, exercises_of

_LIBRARIES = ("cloudpickle", "scipy.linalg", "scipy.special", "pandas", "matplotlib.pyplot")
# It loads the fonts and the parser of formulas, once for all children.
_FIRST_PLOT = """import matplotlib.pyplot as plt
plt.loglog([1, 100], label="$x$"); plt.legend(); plt.title("x"); del plt"""
# The first figure installs IPython's way of drawing, which the shell then replaces.
_NO_PLOT = "import matplotlib.pyplot as plt; plt.close(plt.figure()); del plt"


def main(settings_json: str, scratches: str) -> None:
    settings = json.loads(settings_json)
    limits = Limits(**settings["limits"])
    shell = GradingShell.start(limits)
    for library in _LIBRARIES:
        importlib.import_module(library)
    if settings["assignment"] in built_in_assignments():
        exercises_of(settings["assignment"])  # The functions that its cases pass in live there.
    for source in [_FIRST_PLOT] * 2 if settings["plots"] else [_NO_PLOT]:
        shell.run_for_grading(source)
    shell.forget_history()
    private, shared = (list(map(Path, settings[name])) for name in ("private", "shared"))
    confinement = Confinement(private, limits, shared) if settings["sandbox"] else None
    gc.freeze()  # Or each child's first collection would copy every page.

    try:
        _fork_on_request(socket.socket(fileno=0), shell, confinement)
    finally:  # A judge that was killed cannot clear up.
        shutil.rmtree(scratches, ignore_errors=True)


def serve_alone(limits: Limits, scratch: Path, judge: socket.socket) -> NoReturn:
    """Be a child that no warm process has forked."""
    _live_as_child(GradingShell.start(limits), None, scratch, judge)


def _fork_on_request(
    judge: socket.socket, shell: GradingShell, confinement: Confinement | None
) -> None:
    while True:
        scratch, descriptors, _, _ = socket.recv_fds(judge, 4096, 1)
        if not descriptors:
            return
        if (pid := os.fork()) == 0:
            line = socket.socket(fileno=descriptors[0])
            judge.detach()
            _live_as_child(shell, confinement, Path(os.fsdecode(scratch)), line)
        os.close(descriptors[0])
        try:
            judge.sendall(json.dumps(pid).encode())
            judge.recv(1)  # The judge is done with the child, or is dead.
        finally:
            for kill in (os.killpg, os.kill):
                with contextlib.suppress(ProcessLookupError, PermissionError):
                    kill(pid, signal.SIGKILL)
        judge.sendall(json.dumps(os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])).encode())


def _live_as_child(
    shell: GradingShell, confinement: Confinement | None, scratch: Path, judge: socket.socket
) -> NoReturn:
    try:
        try:
            if os.name == "posix":
                os.setsid()
            die_with_parent()
            null = os.open(os.devnull, os.O_RDWR)
            for standard in (0, 1, 2):
                os.dup2(null, standard)
            os.chdir(scratch)
            os.environ.update(HOME=str(scratch), TMPDIR=str(scratch))
            tempfile.tempdir = None
            sys.argv[1:] = []
            sys.path.insert(0, str(scratch))
            # So that marks do not depend on which warm process forked this one.
            random.seed(0)
            np.random.seed(0)  # noqa: NPY002
            limit_resources(shell.limits)
            if confinement:
                confinement.enter(scratch)
        except Exception as error:
            judge.sendall(frame(json.dumps(repr(error)).encode()))
            raise
        judge.sendall(frame(b"null"))
        Child(shell, watch_denials(confinement.readable, scratch) if confinement else {}).serve(
            judge
        )
    finally:
        os._exit(1)
