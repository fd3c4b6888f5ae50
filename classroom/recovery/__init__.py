"""From a messy upload to the cells that are graded."""
