"""The system calls that a submission may make. Everything else fails with "not permitted".

Landlock alone would still allow UDP, Unix sockets, `chmod` and, on older kernels, signals.
"""

import contextlib
import errno
import fcntl
import os
import socket
import tempfile
import termios

import pyseccomp as seccomp
from pyseccomp import EQ, MASKED_EQ, Arg

_ALWAYS = """
    read write readv writev pread64 pwrite64 lseek close close_range dup dup2 dup3 pipe pipe2
    stat fstat lstat newfstatat statx statfs fstatfs access faccessat faccessat2 readlink readlinkat
    getdents getdents64 getcwd chdir fchdir mkdir mkdirat rmdir unlink unlinkat rename renameat
    renameat2 ftruncate fsync fdatasync sendfile copy_file_range fadvise64 flock umask
    mmap munmap mremap mprotect madvise msync brk mbind get_mempolicy
    futex set_robust_list set_tid_address rseq membarrier sched_yield sched_getaffinity getcpu
    rt_sigaction rt_sigprocmask rt_sigreturn rt_sigsuspend sigaltstack restart_syscall pause
    setitimer getitimer alarm nanosleep clock_nanosleep clock_gettime clock_getres gettimeofday time
    times getrusage getrlimit sysinfo uname getrandom
    getpid getppid gettid getuid geteuid getgid getegid getgroups getpgrp getresuid getresgid
    poll ppoll select pselect6 epoll_create1 epoll_ctl epoll_wait epoll_pwait eventfd2
    sendto recvfrom getsockname exit exit_group
"""
_FOR_PROCESSES = "clone fork vfork execve wait4 waitid arch_prctl"
_CLONE_THREAD = 0x10000
_SOCKET_TYPE_BITS = 0xF
# Left out are the commands that make the kernel signal another process.
_FCNTL = ("DUPFD", "DUPFD_CLOEXEC", "GETFD", "SETFD", "GETFL", "SETFL", "GETLK", "SETLK")
_IOCTL = ("TCGETS", "TIOCGWINSZ", "FIOCLEX", "FIONCLEX", "FIONBIO", "FIONREAD")


def system_call_filter(may_start_processes: bool) -> seccomp.SyscallFilter:
    rules = seccomp.SyscallFilter(seccomp.ERRNO(errno.EPERM))

    def add(name: str, *conditions: Arg, action: int = seccomp.ALLOW) -> None:
        with contextlib.suppress(OSError, ValueError):  # Not every processor has every call.
            rules.add_rule(action, name, *conditions)

    for name in _ALWAYS.split():
        add(name)
    for name in ("listxattr", "llistxattr", "flistxattr"):  # `shutil.copy2` then does without.
        add(name, action=seccomp.ERRNO(errno.ENOTSUP))
    if may_start_processes:
        for name in _FOR_PROCESSES.split():
            add(name)
    else:
        add("clone", Arg(0, MASKED_EQ, _CLONE_THREAD, _CLONE_THREAD))
    # A filter cannot read clone3's flags; on this answer the C library falls back to clone.
    add("clone3", action=seccomp.ERRNO(errno.ENOSYS))
    for name, flags in (("open", 1), ("openat", 2)):
        # Before Linux 6.2, Landlock lets a file be emptied by opening it read-only with O_TRUNC.
        add(name, Arg(flags, MASKED_EQ, os.O_TRUNC, 0))
        add(name, Arg(flags, MASKED_EQ, os.O_ACCMODE, os.O_WRONLY))
        add(name, Arg(flags, MASKED_EQ, os.O_ACCMODE, os.O_RDWR))
    for command in _FCNTL:
        add("fcntl", Arg(1, EQ, getattr(fcntl, f"F_{command}")))
    for request in _IOCTL:
        add("ioctl", Arg(1, EQ, getattr(termios, request)))
    add("prlimit64", Arg(0, EQ, 0))
    # asyncio wants a pair. A datagram pair could send to any socket on the machine.
    stream = Arg(1, MASKED_EQ, _SOCKET_TYPE_BITS, socket.SOCK_STREAM)
    add("socketpair", Arg(0, EQ, socket.AF_UNIX), stream)
    return rules


def compiled(rules: seccomp.SyscallFilter) -> bytes:
    with tempfile.TemporaryFile() as file:
        rules.export_bpf(file)
        file.seek(0)
        return file.read()
