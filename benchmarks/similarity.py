"""How well the report finds similar work, and how long it takes beside grading.

    python -m benchmarks.similarity [ASSIGNMENT ...]    ps5 is held out; ps1 and ps2 were tuned on
    python -m benchmarks.similarity --speed

The classes are simulated, and their answers model-written. Each class is handed in and graded.
Then, for each disguise, every student's work is copied once, into an otherwise unchanged class.
"""

import argparse
import math
import random
import resource
import subprocess
import sys
import tempfile
import time
import tracemalloc
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from scipy.cluster.hierarchy import DisjointSet

from benchmarks.grading import new_course
from classroom.course.assignment import assignment_of
from classroom.course.folder import Course
from classroom.course.notebooks import notebook_bytes
from classroom.gradebook.reading import read_marks
from classroom.reports.similar.answers import (
    Answer,
    Question,
    Submission,
    given_with,
    submission_of,
)
from classroom.reports.similar.features import Features
from classroom.reports.similar.pairs import Profile, similar_pairs
from classroom.simulation import disguises
from classroom.simulation.disguises import Disguise, fully_disguised, reworded
from classroom.simulation.own_answers import own_answers
from classroom.simulation.students import Paper, SimulatedStudent, hand_in

SMALL_CLASSES = (3, 6, 12)
LARGE_CLASS = 1000


def unchanged(text: str, rng: random.Random) -> str:
    return text


@dataclass(frozen=True)
class Copying:
    """What a copier takes, and how they disguise it. All else is their own work."""

    code: Disguise = fully_disguised
    share_of_functions: float = 1.0
    prose: Disguise | None = None

    def copy(self, source: Submission, own: Submission, rng: random.Random) -> Submission:
        functions = [question for question in source if question.is_code]
        taken = rng.sample(functions, math.ceil(self.share_of_functions * len(functions)))
        ways = dict.fromkeys(taken, self.code)
        ways |= {q: self.prose for q in source if self.prose and not q.is_code}
        return {
            **own,
            **{q: replace(source[q], text=way(source[q].text, rng)) for q, way in ways.items()},
        }


COPYINGS = {
    "code renamed": Copying(disguises.renamed),
    "code reformatted": Copying(disguises.reformatted),
    "comments changed": Copying(disguises.recommented),
    "statements reordered": Copying(disguises.reordered),
    "dead code added": Copying(disguises.padded),
    "code with all of these": Copying(),
    "the same, and written answers reworded": Copying(prose=reworded),
    "half of the functions, disguised": Copying(share_of_functions=1 / 2),
    "half of the functions, disguised, and written answers reworded": Copying(
        share_of_functions=1 / 2, prose=reworded
    ),
    "a third of the functions, disguised": Copying(share_of_functions=1 / 3),
    "written answers only, unchanged": Copying(share_of_functions=0, prose=unchanged),
    "written answers only, reworded": Copying(share_of_functions=0, prose=reworded),
}


class Trials:
    """Copies planted in one class of independent submissions."""

    def __init__(self, features: Features, submissions: Sequence[Submission]) -> None:
        self._features, self._submissions, self._rng = features, submissions, random.Random(0)
        self._profiles = [self._profile(work) for work in submissions]

    def false_pairs(self, size: int, classes: int = 1) -> tuple[int, int]:
        """How many pairs are listed in random classes of this size, and of how many."""
        drawn = (self._rng.sample(self._profiles, size) for _ in range(classes))
        return sum(len(similar_pairs(profiles)) for profiles in drawn), classes * math.comb(size, 2)

    def found(self, copying: Copying, size: int, ring: int = 2, every: int = 1) -> list[bool]:
        """For each source, whether listed pairs join it to all its copiers."""
        sources = range(0, len(self._profiles), every)
        return [self._is_found(source, copying, size, ring) for source in sources]

    def _is_found(self, source: int, copying: Copying, size: int, ring: int) -> bool:
        works, rng = self._submissions, self._rng
        others = rng.sample([n for n in range(len(works)) if n != source], size - 1)
        copies = [copying.copy(works[source], works[n], rng) for n in others[: ring - 1]]
        profiles = [self._profiles[source], *map(self._profile, copies)]
        joined = DisjointSet(range(ring))
        for pair in similar_pairs(profiles + [self._profiles[n] for n in others[ring - 1 :]]):
            if pair.second < ring:
                joined.merge(pair.first, pair.second)
        return bool(joined.n_subsets == 1)

    def _profile(self, work: Submission) -> Profile:
        return Profile.of([*self._features.passages(work)])


def cpu_seconds(course: Course, *args: str) -> float:
    """Of one `mlcourse` command, with the processes that it waited for."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    command = [str(Path(sys.executable).parent / "mlcourse"), *args]
    subprocess.run(command, cwd=course.root, check=True, capture_output=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def hand_in_all(course: Course, paper: Paper, name: str, work: Iterable[Mapping[str, str]]) -> None:
    files = (notebook_bytes(paper.saved(paper.filled_in(answers))) for answers in work)
    students = [SimulatedStudent(f"s{n:04d}", "", "", n, file) for n, file in enumerate(files)]
    hand_in(students, course.submitted, name)


def accuracy(name: str, scratch: Path) -> None:
    course = new_course(scratch / name, name, 0)
    paper, assignment = Paper(course.root, name), assignment_of(course, name)
    hand_in_all(course, paper, name, own_answers(paper, name))
    cpu_seconds(course, "grade", name, "--jobs", "1")
    given = given_with(course, assignment)
    submissions = [submission_of(course, assignment, given, m) for m in read_marks(course, name)]
    trials, size = Trials(Features(given), submissions), len(submissions)

    def row(title: str, count: int, total: int) -> None:
        print(f"| {title} | {count} of {total:,} |", flush=True)

    print(f"\n| {name}, {size} students | Listed |\n| --- | --- |")
    row("independent pairs", *trials.false_pairs(size))
    for title, copying in COPYINGS.items():
        row(title, sum(trials.found(copying, size)), size)
    whole = Copying(prose=reworded)
    for ring in (3, 5):
        row(f"all of a ring of {ring}", sum(trials.found(whole, size, ring)), size)
    for small in SMALL_CLASSES:
        row(f"class of {small}: independent pairs", *trials.false_pairs(small, 3000 // small**2))
        row(f"class of {small}: copies", sum(trials.found(whole, small)), size)
    row("class of 12: all of a ring of 5", sum(trials.found(whole, 12, 5)), size)


def large_class(paper: Paper, size: int) -> Iterator[dict[str, str]]:
    """Answers drawn from the small class. Each gets a quirk that about ten others have, so that
    every submission has rare features and neighbours, however large the class is."""
    rng, students = random.Random(0), own_answers(paper, "ps1")
    for _ in range(size):
        answers = {}
        for name, model in paper.model.items():
            text, quirk = rng.choice(students).get(name, model), rng.randrange(size // 10)
            answers[name] = (
                f"{disguises.renamed(text, rng)}\n\nprint(np.round({quirk} / 7, 2))"
                if text.startswith("def ")
                else f"{reworded(text, rng)} See page {quirk} of my notes."
            )
        yield answers


def speed(scratch: Path) -> None:
    course = new_course(scratch / "ps1", "ps1", 0)
    paper = Paper(course.root, "ps1")
    hand_in_all(course, paper, "ps1", large_class(paper, LARGE_CLASS))
    print(f"| {LARGE_CLASS:,} submissions of ps1 | CPU seconds |\n| --- | --- |")
    for command in (("grade", "ps1", "--jobs", "1"), ("report", "ps1")):
        print(f"| `mlcourse {command[0]}` | {cpu_seconds(course, *command):.1f} |", flush=True)

    features = Features(given_with(course, assignment_of(course, "ps1")))
    print("\n| Submissions | Parsing, s | Comparing, s | Comparing, MB |\n" + "| --- " * 4 + "|")
    for size in (LARGE_CLASS // 4, LARGE_CLASS, 4 * LARGE_CLASS):
        submissions = [
            {Question("ps1", n, text.startswith("def ")): Answer(text) for n, text in work.items()}
            for work in large_class(paper, size)
        ]
        start = time.process_time()
        profiles = [Profile.of([*features.passages(work)]) for work in submissions]
        parsed = time.process_time()
        similar_pairs(profiles)
        seconds = time.process_time() - parsed
        tracemalloc.start()
        similar_pairs(profiles)
        megabytes = tracemalloc.get_traced_memory()[1] / 2**20
        tracemalloc.stop()
        print(f"| {size:,} | {parsed - start:.1f} | {seconds:.1f} | {megabytes:.0f} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("assignments", nargs="*", default=["ps5"])
    parser.add_argument("--speed", action="store_true", help="beside grading, and by class size")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        if options.speed:
            speed(Path(scratch))
        for name in () if options.speed else options.assignments:
            accuracy(name, Path(scratch))


if __name__ == "__main__":
    main()
