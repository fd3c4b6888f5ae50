"""The course folder: its settings, notebooks, assignments and submissions on disk."""
