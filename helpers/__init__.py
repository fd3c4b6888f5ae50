"""What the notebooks import: the numerical core, data sets, live demos and exercise checks."""
