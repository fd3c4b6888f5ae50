"""ps2 with loops over rows and updates in place, where the model answers make new arrays."""

from tests.exercises.rewriting import SecondAnswer

ANSWERS = {}

ANSWERS["mse_gradient"] = SecondAnswer(
    """
    def mse_gradient(w, X, y):
        n, d = X.shape
        misses = [np.dot(X[i], w) - y[i] for i in range(n)]
        slopes = []
        for j in range(d):
            slopes.append(sum(2 * misses[i] * X[i, j] for i in range(n)) / n)
        return slopes
    """,
    {
        "sign-flipped": ("np.dot(X[i], w) - y[i]", "y[i] - np.dot(X[i], w)"),
        "factor-2-missing": ("2 * ", ""),
        "sum-for-mean": (" / n", ""),
        "divided-by-n-twice": ("2 * ", "2 / n * "),
        "divided-by-d": ("/ n", "/ d"),
        "column-broadcast": ("- y[i]", "- y"),
        "averaged-too-early": ("misses[i]", "np.mean(misses)"),
        "mean-over-everything": ("return slopes", "return np.mean(slopes)"),
    },
)

ANSWERS["numerical_gradient"] = SecondAnswer(
    """
    def numerical_gradient(f, w, eps):
        point = w.astype(float)
        slopes = np.zeros(len(w))
        for j in range(len(w)):
            point[j] += eps
            above = f(point)
            point[j] -= 2 * eps
            below = f(point)
            point[j] = w[j]
            slopes[j] = 0.5 * (above - below) / eps
        return slopes
    """,
    {
        "forward-differences": ("below = f(point)", "below = f(w)", "0.5 * ", ""),
        "lower-point-is-w": ("2 * eps", "eps"),
        "divided-by-eps": ("0.5 * ", ""),
        "multiplied-by-eps": ("/ eps", "* eps"),
        "all-weights-nudged": ("[j] +=", " +=", "[j] -=", " -=", "[j] = w[j]", "[:] = w"),
        "nudges-pile-up": ("point[j] = w[j]", "pass"),
        "eps-ignored": ("    point = ", "    eps = 1e-7\n    point = "),
        "nudge-truncated": ("w.astype(float)", "w.copy()"),
    },
)

# All five solvers keep their path in the same lines.
PATH_MISTAKES = {
    "last-iterate-only": ("np.vstack(trail)", "w"),
    "last-iterate-missing": ("np.vstack(trail)", "trail[:-1]"),
    "iterates-in-columns": ("vstack", "column_stack"),
    "w0-ignored": ("np.array(w0, dtype=float)", "np.zeros(w0.shape)"),
    "history-overwritten": ("append(w.copy())", "append(w)"),
    "start-overwritten": ("[w.copy()]", "[w]"),
    "first-iterate-missing": ("[w.copy()]", "[]"),
    "integer-in-place": ("np.array(w0, dtype=float)", "np.array(w0)"),
    "stops-early": ("trail.append", "if np.allclose(w, trail[-1], 0): break\n        trail.append"),
}
COUNTING_MISTAKES = PATH_MISTAKES | {
    "last-iterate-missing": ("<= n_steps", "< n_steps"),
    "one-step-too-many": ("<= n_steps", "<= n_steps + 1"),
    "goes-uphill": ("w -=", "w +="),
}

ANSWERS["gradient_descent"] = SecondAnswer(
    """
    def gradient_descent(grad, w0, step, n_steps):
        w = np.array(w0, dtype=float)
        trail = [w.copy()]
        while len(trail) <= n_steps:
            w -= np.multiply(grad(w), step)
            trail.append(w.copy())
        return np.vstack(trail)
    """,
    COUNTING_MISTAKES
    | {
        "gradient-taken-once": ("grad(w)", "grad(w0)"),
        "never-moves-on": ("w -= np.multiply(grad(w)", "w = w0 - np.multiply(grad(w0)"),
        "step-ignored": ("np.multiply(grad(w), step)", "grad(w)"),
    },
)

ANSWERS["momentum"] = SecondAnswer(
    """
    def momentum(grad, w0, step, beta, n_steps):
        w = np.array(w0, dtype=float)
        trail = [w.copy()]
        push = 0
        while len(trail) <= n_steps:
            push = grad(w) + beta * push
            w -= step * push
            trail.append(w.copy())
        return np.vstack(trail)
    """,
    COUNTING_MISTAKES
    | {
        "velocity-reset": ("push = grad", "push = 0\n        push = grad"),
        "damped-momentum": ("grad(w)", "(1 - beta) * grad(w)"),
        "look-ahead": ("grad(w)", "grad(w - step * beta * push)"),
        "old-velocity": ("push = grad", "old, push = push, grad", "step * push", "step * old"),
        "moves-first": (
            "push = grad(w) + beta * push\n        w -= step * push",
            "w -= step * push\n        push = grad(w) + beta * push",
        ),
    },
)

ANSWERS["newton"] = SecondAnswer(
    """
    def newton(grad, hessian, w0, n_steps):
        w = np.array(w0, dtype=float)
        trail = [w.copy()]
        while len(trail) <= n_steps:
            H = hessian(w)
            curvatures, axes = np.linalg.eigh(H)
            inverse = axes / curvatures @ axes.T
            w -= grad(w) @ inverse
            trail.append(w.copy())
        return np.vstack(trail)
    """,
    COUNTING_MISTAKES
    | {
        "multiplied-by-hessian": ("/ curvatures", "* curvatures"),
        "hessian-taken-once": ("hessian(w)", "hessian(w0)"),
        "diagonal-only": ("eigh(H)", "eigh(H * np.eye(len(w)))"),
        "elementwise-inverse": ("@ inverse", "@ H**-1.0"),
    },
)

ANSWERS["minibatches"] = SecondAnswer(
    """
    def minibatches(n, batch_size, rng):
        left, batches = list(range(n)), [[]]
        for _ in range(n):
            if len(batches[-1]) == batch_size:
                batches.append([])
            batches[-1].append(left.pop(rng.integers(len(left))))
        return batches
    """,
    {
        "not-shuffled": ("rng.integers(len(left))", ""),
        "shuffled-after-cutting": (
            "rng.integers(len(left))",
            "0",
            "return batches",
            "return [rng.permutation(batch) for batch in batches]",
        ),
        "with-replacement": ("left.pop(rng.integers(len(left)))", "rng.choice(left)"),
        "size-for-count": (
            "return batches",
            "return [sum(batches, [])[k::batch_size] for k in range(batch_size)]",
        ),
        "empty-batch": (
            "        if len",
            "        batches[-1].append(left.pop(rng.integers(len(left))))\n        if len",
            "append([])\n        batches[-1].append(left.pop(rng.integers(len(left))))",
            "append([])",
        ),
        "short-batch-dropped": ("return batches", "return batches[: n // batch_size]"),
        "batches-evened-out": (
            "return batches",
            "return [sum(batches, [])[k :: len(batches)] for k in range(len(batches))]",
        ),
    },
)

ANSWERS["sgd"] = SecondAnswer(
    """
    def sgd(X, y, w0, steps, batches):
        w = np.array(w0, dtype=float)
        trail = [w.copy()]
        for rate, batch in zip(steps, batches):
            pull = np.zeros(len(w))
            for i in batch:
                pull += 2 * (y[i] - X[i].dot(w)) * X[i]
            w += rate * pull / len(batch)
            trail.append(w.copy())
        return np.vstack(trail)
    """,
    PATH_MISTAKES
    | {
        "one-step-size": ("rate * ", "steps[0] * "),
        "full-gradient": ("in batch:", "in range(len(y)):", "len(batch)", "len(y)"),
        "repeats-counted-once": ("zip(steps, batches)", "zip(steps, map(set, batches))"),
        "sum-for-mean": (" / len(batch)", ""),
        "divided-by-all-rows": ("len(batch)", "len(X)"),
        "short-batch-mis-scaled": ("len(batch)", "len(batches[0])"),
        "divided-by-n-twice": ("2 * ", "2 / len(batch) * "),
        "factor-2-missing": ("2 * ", ""),
        "goes-uphill": ("w +=", "w -="),
    },
)

ANSWERS["svrg"] = SecondAnswer(
    """
    def svrg(X, y, w0, step, epochs):
        def slope(i, at):
            return 2 * (np.dot(X[i], at) - y[i]) * X[i]

        def mean_slope(at):
            return sum(slope(i, at) for i in range(len(y))) / len(y)

        w = np.array(w0, dtype=float)
        trail = [w.copy()]
        for epoch in epochs:
            anchor = w.copy()
            drift = mean_slope(anchor)
            for k in epoch:
                w -= step * (drift + slope(k, w) - slope(k, anchor))
            trail.append(w.copy())
        return np.vstack(trail)
    """,
    PATH_MISTAKES
    | {
        "snapshot-aliased": ("anchor = w.copy()", "anchor = w"),
        "snapshot-never-refreshed": ("anchor = w.copy()", "anchor = w0"),
        "every-update-recorded": ("trail.append", "    trail.append"),
        "mean-over-the-epoch": ("range(len(y))) / len(y)", "epoch) / len(epoch)"),
        "full-gradient-every-update": ("(drift +", "(mean_slope(anchor) +"),
        "correction-flipped": ("(drift +", "(-drift +", "- slope(k, a", "+ slope(k, a"),
        "full-gradient-subtracted": ("(drift +", "(-drift +"),
        "no-correction": ("drift + slope(k, w) - slope(k, anchor)", "slope(k, w)"),
        "sum-for-mean": (" / len(y)", ""),
        "row-gradient-divided-by-n": (" / len(y)", "", "2 * ", "2 / len(y) * "),
        "factor-2-missing": ("2 * ", ""),
        "row-gradient-halved": ("2 * ", "", "/ len(y)", "* 2 / len(y)"),
    },
)
