"""A simulated class and its LMS downloads, for the demo, the tests and the benchmarks."""
