"""Demos that a student's own functions drive, one module for each assignment."""
