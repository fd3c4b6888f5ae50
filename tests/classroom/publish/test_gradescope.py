from classroom.course.limits import Limits
from classroom.publish.gradescope_run import fitted


def test_limits_are_lowered_to_fit_the_container_and_never_raised():
    limits = fitted(Limits(), notebooks=2, container_megabytes=768)
    assert (limits.memory_megabytes, limits.submission_seconds) == (384, 120)
    small = Limits(memory_megabytes=100, submission_seconds=10)
    assert fitted(small, notebooks=1, container_megabytes=6000) == small
