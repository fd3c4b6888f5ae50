"""Learning alone: copies to work in, the grader's verdict on them, and one's own marks."""
