"""The errors that the command shows without a traceback."""


class CourseError(Exception):
    """Names the file or student, the cause, and what to do next."""


class CannotGrade(Exception):
    """The submission is `failed`, for this reason, and gets no points at all."""
