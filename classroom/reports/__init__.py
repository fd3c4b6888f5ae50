"""Marks, feedback, the class report and grade files."""
