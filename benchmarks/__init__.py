"""Speed and memory, each measured beside a peer. docs/benchmarks.md has the results."""
