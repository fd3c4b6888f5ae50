"""A forked child shuts itself in: Landlock for files, seccomp for the rest, and resource limits."""

import contextlib
import ctypes
import os
import site
import sys
import sysconfig
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

import psutil

import classroom
import helpers
from classroom.course.limits import MEGABYTE, Limits

_SYSTEM_READABLE = (
    "/lib", "/lib64", "/usr/lib", "/usr/lib64", "/usr/local/lib", "/usr/share/fonts",
    "/usr/share/zoneinfo", "/etc/ld.so.cache", "/etc/localtime", "/etc/mime.types", "/dev/urandom",
    "/proc/cpuinfo", "/proc/meminfo", "/sys/devices/system/cpu", "/sys/fs/cgroup/cpu.max",
)  # fmt: skip
_PROGRAMS = ("/bin", "/usr/bin")
OPEN_FILES = 128


class Confinement:
    """Prepared once in the warm process, and entered by each child."""

    def __init__(
        self, private: Sequence[Path], limits: Limits, shared: Sequence[Path] = ()
    ) -> None:
        from py_landlock import AccessFs, Landlock

        from classroom.sandbox.system_calls import compiled, system_call_filter

        self._filter = compiled(system_call_filter(may_start_processes=limits.processes > 0))
        # The filter does the scopes' work, and some kernels offer them and then refuse them.
        self._rules = Landlock(strict=False).allow_all_scope()
        # Each ends in a slash.
        self.readable: list[str] = []
        read = AccessFs.READ_FILE | (AccessFs.EXECUTE if limits.processes else AccessFs(0))
        # An installed `classroom` holds a copy of the model answers.
        hidden = [path.resolve() for path in [*private, Path(classroom.__file__).parent]]
        for root in python_folders():
            self._rules.add_path_rule(root, access=AccessFs.READ_DIR)
        roots = [*python_folders(), *map(Path, _SYSTEM_READABLE), *shared]
        roots += [Path(sys.executable), *map(Path, _PROGRAMS)] if limits.processes else []
        for root in {root.resolve() for root in roots if root.exists()}:
            for path in _without(root, hidden):
                self.readable.append(f"{path}/")
                self._rules.add_path_rule(
                    path, access=read | AccessFs.READ_DIR if path.is_dir() else read
                )
        self._rules.add_path_rule(os.devnull, access=AccessFs.READ_FILE | AccessFs.WRITE_FILE)

    def enter(self, scratch: Path) -> None:
        from py_landlock import AccessFs as Access

        files = Access.READ_FILE | Access.WRITE_FILE | Access.MAKE_REG | Access.REMOVE_FILE
        folders = Access.READ_DIR | Access.MAKE_DIR | Access.REMOVE_DIR
        self._rules.add_path_rule(scratch, access=files | folders | Access.TRUNCATE | Access.REFER)
        self._rules.add_path_rule("/proc/self/maps", access=Access.READ_FILE)  # For threadpoolctl.
        self._rules.apply()
        _drop_capabilities()
        _load_filter(self._filter)
        for name in ("chmod", "utime"):
            setattr(os, name, _without_effect_in(scratch.resolve(), getattr(os, name)))


def _without_effect_in(scratch: Path, change: Callable[..., None]) -> Callable[..., None]:
    """Landlock cannot keep a change of mode or time to one folder, so the filter refuses all.

    `shutil.copy` needs it to succeed, though not to work.
    """

    def pretend(path: Any, *args: Any, **kwargs: Any) -> None:
        is_own = isinstance(path, int) or (
            Path(os.fsdecode(path)).resolve(strict=True).is_relative_to(scratch)
        )
        if not is_own:
            change(path, *args, **kwargs)

    return pretend


def python_folders() -> list[Path]:
    paths = [sysconfig.get_path(name) for name in ("stdlib", "platstdlib", "purelib", "platlib")]
    paths += [*site.getsitepackages(), site.getusersitepackages(), *helpers.__path__]
    paths += [f"{sys.base_prefix}/lib"]
    return [Path(path).resolve() for path in dict.fromkeys(paths) if Path(path).is_dir()]


def _without(root: Path, hidden: Sequence[Path]) -> Iterator[Path]:
    """Paths that cover `root` but for the hidden ones inside it: Landlock can only allow."""
    if root in hidden:
        return
    if not any(path.is_relative_to(root) for path in hidden):
        yield root
        return
    for child in root.iterdir():
        if not child.is_symlink():
            yield from _without(child, hidden)


def _drop_capabilities() -> None:
    """Root could otherwise raise its own resource limits."""
    version_3 = 0x20080522
    header, nothing = (ctypes.c_uint32 * 2)(version_3, 0), (ctypes.c_uint32 * 6)()
    if ctypes.CDLL(None, use_errno=True).capset(header, nothing) != 0:
        raise OSError(ctypes.get_errno(), "capset failed")


def _load_filter(program: bytes) -> None:
    """libseccomp's own `load` would compile the filter again in every child."""

    class Program(ctypes.Structure):
        _fields_ = (("instructions", ctypes.c_ushort), ("code", ctypes.c_char_p))

    no_new_privileges, set_seccomp, by_filter = 38, 22, 2
    prctl = ctypes.CDLL(None, use_errno=True).prctl
    prctl.argtypes = [ctypes.c_int, *[ctypes.c_ulong] * 4]
    described = Program(len(program) // 8, program)
    address = ctypes.addressof(described)
    if prctl(no_new_privileges, 1, 0, 0, 0) or prctl(set_seccomp, by_filter, address, 0, 0):
        raise OSError(ctypes.get_errno(), "the system call filter was refused")


def die_with_parent() -> None:
    if sys.platform == "linux":
        set_parent_death_signal, kill = 1, 9
        ctypes.CDLL(None).prctl(set_parent_death_signal, kill)


def limit_resources(limits: Limits) -> None:
    if os.name != "posix":
        return
    import resource

    memory = psutil.Process().memory_info().vms + limits.memory_megabytes * MEGABYTE
    for kind, amount in [
        (resource.RLIMIT_AS, memory),
        (resource.RLIMIT_FSIZE, limits.disk_megabytes * MEGABYTE),
        (resource.RLIMIT_NOFILE, OPEN_FILES),
        (resource.RLIMIT_CORE, 0),
    ]:
        # macOS has no memory limit, and a hard limit that is already lower may stay.
        with contextlib.suppress(ValueError):
            resource.setrlimit(kind, (int(amount), int(amount)))
