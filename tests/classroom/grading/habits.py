"""Seeded, simulated notebooks, written with the habits that students have."""

import copy
import random
import re

from classroom.course.cell_code import analyse
from classroom.course.notebooks import is_code, is_skipped, is_test, new_cell

CHANCE = 0.35
FEWEST_HABITS = 3
HABITS = {}
_TOOLS = ["check", "ready", "summary", "show", "display", "plt", "max", "list", "range", "sum"]


def habit(edit):
    HABITS[edit.__name__] = edit


class Draft:
    def __init__(self, paper, rng):
        self.paper, self.rng = paper, rng
        self.notebook = paper.filled_in(paper.model)
        self.cells = self.notebook["cells"]
        self.exercises = list(paper.mistakes)
        given = [analyse(c["source"]) for c in self.cells if is_code(c) and is_skipped(c)]
        self.data_names = sorted(given[0].binds - {n for i in given[0].imports for n in i.binds})
        self.taken_names = sorted({name for code in given for name in code.binds} - {"_"})
        self.helpers = []

    def answer(self):
        name = self.rng.choice(self.exercises)
        return name, next(cell for cell in self.cells if cell["id"] == name)

    def place_after(self, cell=None):
        """Anywhere between that cell, or the set-up, and the summary."""
        first = self.cells.index(cell or next(c for c in self.cells if c["id"] == "setup"))
        return self.rng.randint(first + 1, len(self.cells) - 1)

    def add(self, source, place=None):
        cell = new_cell("code", f"own{len(self.cells)}", source)
        self.cells.insert(self.place_after() if place is None else place, cell)

    def start_body_with(self, line):
        name, cell = self.answer()
        if found := re.search(rf"^def {name}\((\w*).*:\n", cell["source"], re.MULTILINE):
            added = line.replace("FIRST", found[1] or "0")
            cell["source"] = cell["source"].replace(found[0], f"{found[0]}    {added}\n")


@habit
def makes_mistakes(draft):
    for _ in range(3):
        name, cell = draft.answer()
        blank = next(c["source"] for c in draft.paper.blank["cells"] if c["id"] == name)
        cell["source"] = draft.rng.choice([blank, *draft.paper.mistakes[name].values()])


@habit
def prints(draft):
    draft.start_body_with("print('called with', FIRST)")


@habit
def changes_its_input(draft):
    spoil = "kept = FIRST.copy(); FIRST *= 0; FIRST = kept"
    draft.start_body_with(f"if isinstance(FIRST, np.ndarray): {spoil}")


@habit
def raises(draft):
    draft.start_body_with(draft.rng.choice(["raise ValueError('todo')", "1 / 0", "not_defined"]))


@habit
def writes_helpers_with_natural_names(draft):
    for helper in draft.rng.sample([*draft.taken_names, "check", "summary"], 3):
        name, cell = draft.answer()
        if f"def {name}(" not in cell["source"] or helper in draft.helpers:
            continue
        draft.helpers.append(helper)
        body = cell["source"].replace(f"def {name}(", f"def {helper}(")
        cell["source"] = f"def {name}(*args):\n    return {helper}(*args)"
        if draft.rng.random() < 0.5:
            cell["source"] = f"{body}\n\n{cell['source']}"
        else:
            draft.add(body, min(draft.place_after(), draft.cells.index(cell)))


@habit
def uses_names_again(draft):
    for names in (draft.exercises, _TOOLS, draft.helpers or draft.taken_names):
        draft.add(f"{draft.rng.choice(names)} = {draft.rng.choice(['0.5', 'np.ones(3)'])}")


@habit
def experiments_on_the_given_data(draft):
    data, (_, cell) = draft.rng.choice(draft.data_names), draft.answer()
    cell["source"] = f"def peek({data}={data}):\n    return {data}\n\n{cell['source']}"
    draft.add(f"print({data})\nif isinstance({data}, np.ndarray):\n    {data} *= 0")


@habit
def imports_strays(draft):
    name, _ = draft.answer()
    strays = [f"from statistics import mean as {name}", "import seaborn_typo", "from math import *"]
    for stray in draft.rng.sample([*strays, "from sklearn.metrics import *"], 2):
        draft.add(stray)


@habit
def adds_cells(draft):
    name, cell = draft.answer()
    tries = [f"check({name})", f"{name}(1, 2)", f"def {name}(*args):\n    return 1", "x = (1,"]
    for source in draft.rng.sample(tries, 2):
        draft.add(source, draft.place_after(cell))


@habit
def mistypes(draft):
    _, cell = draft.answer()
    cell["source"] = cell["source"].replace("):\n", ")\n", 1)


@habit
def copies_cells(draft):
    name, cell = draft.answer()
    twin = copy.deepcopy(cell) | {"id": "copied-answer"}
    twin["source"] = draft.rng.choice(
        [draft.paper.model[name], *draft.paper.mistakes[name].values()]
    )
    draft.cells.insert(draft.place_after(cell), twin)
    test = draft.rng.choice([cell for cell in draft.cells if is_test(cell)])
    draft.cells.insert(draft.place_after(), copy.deepcopy(test) | {"id": "copied-test"})


@habit
def reorders_cells(draft):
    for _ in range(2):
        movable = [c for c in draft.cells[:-1] if is_code(c) and c["id"] != "setup"]
        draft.cells.remove(cell := draft.rng.choice(movable))
        draft.cells.insert(draft.place_after(), cell)


def habits_of(seed):
    rng, chosen = random.Random(seed), []
    while len(chosen) < FEWEST_HABITS:
        chosen = [name for name in HABITS if rng.random() < CHANCE]
    return chosen


def written_with_habits(paper, seed):
    draft = Draft(paper, random.Random(seed))
    for name in habits_of(seed):
        HABITS[name](draft)
    return draft.notebook
