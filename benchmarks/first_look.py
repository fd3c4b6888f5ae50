"""`first_look` on the largest simulated tables that its limits allow.

python -m benchmarks.first_look [FEATURES ...]
"""

import sys
import time
import tracemalloc

import numpy as np

from helpers.demos.learners_job.first_look import first_look, most_rows

# Where two limits meet, or the table is square.
CORNERS = [10, 100, 1000, 100_000]


def main() -> None:
    print("| Rows | Features | Target | CPU time, s | Memory beside the table, MB |")
    print("| ---: | ---: | --- | ---: | ---: |")
    for d in [int(argument) for argument in sys.argv[1:]] or CORNERS:
        X = np.random.default_rng(0).normal(size=(most_rows(d), d))
        # Classes that a plane separates take Newton's method the most steps.
        for target, y in [("a quantity", X[:, 0]), ("separable classes", np.sign(X[:, 0]))]:
            tracemalloc.start()
            start = time.process_time()
            first_look(X, y, in_time_order=False)
            seconds, peak = time.process_time() - start, tracemalloc.get_traced_memory()[1]
            tracemalloc.stop()
            print(f"| {len(X):,} | {d:,} | {target} | {seconds:.1f} | {peak / 1e6:.0f} |")


if __name__ == "__main__":
    main()
