"""A model of Canvas's gradebook and its import, after the rules of `lib/gradebook_importer.rb`."""

import csv
import io
import re

IDENTITY = ["Student", "ID", "SIS User ID", "SIS Login ID", "Section"]


class CanvasGradebook:
    def __init__(self, students, maxima):
        """`students` maps a Canvas id to a SIS id, and `maxima` a title to its points."""
        self.students, self.maxima = students, dict(maxima)
        self.titles = {str(500 + number): title for number, title in enumerate(maxima)}
        self.scores = {}

    def download(self):
        rows = [
            IDENTITY + [f"{title} ({number})" for number, title in self.titles.items()],
            ["    Points Possible", "", "", "", "", *(f"{n:.2f}" for n in self.maxima.values())],
        ]
        for user, sis in self.students.items():
            scores = [self.scores.get((user, title), "") for title in self.maxima]
            rows.append([f"Simulated, {sis}", user, sis, f"{sis}@x.edu", "A", *scores])
        text = io.StringIO()
        csv.writer(text).writerows(rows)
        return text.getvalue()

    def upload(self, text):
        """Every column after Section is an assignment, and an empty cell erases its score."""
        header, *rows = csv.reader(io.StringIO(text))
        assert header[: len(IDENTITY)] == IDENTITY, "Invalid header row"
        titles = [self._assignment(title) for title in header[len(IDENTITY) :]]
        for name, user, _, _, _, *cells in rows:
            for title, cell in zip(titles, cells, strict=True):
                if "Points Possible" in name:
                    self.maxima[title] = float(cell)
                elif cell:
                    self.scores[user, title] = cell
                else:
                    self.scores.pop((user, title), None)

    def _assignment(self, title):
        numbered = re.fullmatch(r".*\((\d+)\)", title)
        return self.titles[numbered[1]] if numbered else title
