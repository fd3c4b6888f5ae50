"""The demos of lecture 10, the learner's job."""

from helpers.demos.learners_job.example_table import write_example_table
from helpers.demos.learners_job.first_look import first_look
from helpers.demos.learners_job.playground import playground
from helpers.demos.learners_job.quiz import quiz

__all__ = ["first_look", "playground", "quiz", "write_example_table"]
