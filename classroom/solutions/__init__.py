"""Worked solutions: the model answers, run and explained, with nothing hidden in them."""
