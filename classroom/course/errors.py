"""The error that the command shows without a traceback."""


class CourseError(Exception):
    """Names the file or student, the cause, and what to do next."""
