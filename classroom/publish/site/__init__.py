"""`mlcourse site`: the notebooks as pages that need no server or network."""
