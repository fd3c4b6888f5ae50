"""The data and panels that several lectures' demos have in common."""
