"""The course's own questions. They are here, and not in `helpers`, which students get."""
