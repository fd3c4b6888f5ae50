"""The demos of lecture 5, linear classifiers."""

from helpers.demos.linear_classifiers.loss_shapes import loss_shapes
from helpers.demos.linear_classifiers.one_stray_point import one_stray_point
from helpers.demos.linear_classifiers.quiz import quiz
from helpers.demos.linear_classifiers.svm_margin import svm_margin

__all__ = ["loss_shapes", "one_stray_point", "quiz", "svm_margin"]
