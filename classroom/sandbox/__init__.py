"""The confined process that runs a student's code."""
