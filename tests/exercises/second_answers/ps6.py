"""ps6 with a column of ones, loops and momentum, where the model answers centre and broadcast."""

from tests.exercises.rewriting import SecondAnswer

ANSWERS = {}

ANSWERS["fit_ridge"] = SecondAnswer(
    """
    def fit_ridge(X, y, lam):
        rows = np.c_[X, np.ones(len(X))]
        penalty = lam * np.diag([1] * X.shape[1] + [0])
        *w, b = np.linalg.inv(rows.T @ rows / len(y) + penalty) @ rows.T @ y / len(y)
        return np.array(w), b
    """,
    {
        "lam-without-n": ("rows / len(y)", "rows", "y / len(y)", "y"),
        "lam-times-d": ("rows / len(y)", "rows / X.shape[1]", "y / len(y)", "y / X.shape[1]"),
        "lam-doubled": ("lam *", "2 * lam *"),
        "lam-halved": ("lam *", "lam / 2 *"),
        "intercept-penalised": ("[0]", "[1]"),
        "intercept-penalised-and-lam-without-n": (
            "[0]",
            "[1]",
            "rows / len(y)",
            "rows",
            "y / len(y)",
            "y",
        ),
        "intercept-is-mean": ("np.c_[X,", "np.c_[X - X.mean(axis=0),"),
        "intercept-wrong": ("np.array(w), b", "np.array(w), y.mean() + X.mean(axis=0) @ w"),
        "features-not-centred": (
            "np.c_[X, np.ones(len(X))]",
            "X",
            " + [0]",
            "",
            "*w, b",
            "w",
            "np.array(w), b",
            "w, y.mean()",
        ),
        "features-rescaled": ("np.c_[X,", "np.c_[(X - X.mean(axis=0)) / X.std(axis=0),"),
        "penalty-on-every-entry": (
            "np.diag([1] * X.shape[1] + [0])",
            "np.pad(np.ones((X.shape[1], X.shape[1])), (0, 1))",
        ),
        "penalty-subtracted": ("+ penalty", "- penalty"),
        "penalty-missing": (" + penalty", ""),
        "norm-not-squared": (
            "    *w, b =",
            "    w = [1]\n    for _ in range(200):\n        *w, b =",
            "+ penalty",
            "+ penalty / (2 * np.linalg.norm(w))",
        ),
    },
)

ANSWERS["ridge_filter"] = SecondAnswer(
    """
    def ridge_filter(s, alpha):
        gains = []
        for value in s.tolist():
            gains.append(value / (value * value + alpha))
        return gains
    """,
    {
        "share-for-gain": ("(value /", "(value * value /"),
        "singular-value-not-squared": ("value * value", "value"),
        "alpha-squared": ("+ alpha", "+ alpha * alpha"),
        "numerator-missing": ("(value /", "(1 /"),
        "brackets-missing": ("(value * value + alpha)", "value**2 + alpha"),
    },
)

ANSWERS["lp_norm"] = SecondAnswer(
    """
    def lp_norm(w, p):
        total = largest = 0
        for entry in w.tolist():
            largest = max(largest, abs(entry))
            total += abs(entry) ** p
        return largest if np.isinf(p) else total ** (1 / p)
    """,
    {
        "root-missing": (" ** (1 / p)", ""),
        "absolute-value-missing": ("abs(entry) ** p", "entry**p"),
        "exponent-not-bracketed": ("(1 / p)", "1 / p"),
        "always-square-root": ("(1 / p)", "0.5"),
        "mean-for-sum": ("abs(entry) ** p", "abs(entry) ** p / len(w)"),
        "infinity-not-handled": ("np.isinf(p)", 'p == "inf"'),
        "largest-signed-entry": ("largest, abs(entry)", "largest, entry"),
    },
)

ANSWERS["soft_threshold"] = SecondAnswer(
    """
    def soft_threshold(z, t):
        u = np.zeros(len(z))
        above, below = z > t, z < -t
        u[above] = z[above] - t
        u[below] = z[below] + t
        return u
    """,
    {
        "hard-threshold": ("] - t", "]", "] + t", "]"),
        "negatives-zeroed": ("z[below] + t", "0"),
        "sign-lost": ("z[below] + t", "-z[below] - t"),
        "overshoots-zero": ("z > t, z < -t", "z > 0, z < 0"),
        "negatives-pushed-away": ("] + t", "] - t"),
        "threshold-halved": ("    u = ", "    t = t / 2\n    u = "),
        "thresholded-twice": ("    return u", "    u[abs(u) < t] = 0\n    return u"),
        "written-for-one-number": ("    u = ", "    if z > t:\n        return z - t\n    u = "),
    },
)

# The intercept is one more weight, with no penalty. Momentum restarts when it points uphill.
ACCELERATED = """
    def NAME(X, y, ARGUMENTS):
        l1, l2 = PENALTIES
        A = np.c_[X, np.ones(len(y))]
        penalised = np.r_[np.ones(X.shape[1]), 0]
        size = len(y)
        gram, target = A.T @ A / size, A.T @ y / size
        eta = 1 / (2 * np.linalg.norm(gram, 2) + 2 * l2)
        w = ahead = np.zeros(A.shape[1])
        age = 0
        for _ in range(1500):
            slope = 2 * (gram @ ahead - target) + 2 * l2 * penalised * ahead
            z, t = ahead - eta * slope, eta * l1 * penalised
            new = z - np.minimum(np.maximum(z, -t), t)
            age = 0 if (ahead - new) @ (new - w) > 0 else age + 1
            w, ahead, moved = new, new + age / (age + 3) * (new - w), abs(new - ahead).max()
            if moved < 1e-6 * eta * l1:
                break
        return w[:-1], w[-1]
    """
SHRINK = "z - np.minimum(np.maximum(z, -t), t)"
SPARSE = {
    "intercept-missing": ("w[-1]", "0"),
    "intercept-penalised": ("X.shape[1]), 0]", "X.shape[1]), 1]"),
    "diverges": ("ahead - eta * slope", "ahead + eta * slope"),
    "survivors-not-shrunk": (SHRINK, "z * (abs(z) > t)"),
    "lam-doubled": ("2 * (gram @ ahead - target)", "gram @ ahead - target"),
    "lam-halved": ("eta * l1 * penalised", "eta * l1 / 2 * penalised"),
    "lam-without-n": ("size = len(y)", "size = 1"),
    "threshold-without-step": ("eta * l1 * penalised", "l1 * penalised"),
    "no-negative-weights": (SHRINK, "np.where(t > 0, np.maximum(z - t, 0), z)"),
    "too-few-steps": ("1500", "100"),
    "no-exact-zeros": (SHRINK, "z - t * np.sign(ahead)"),
}


def accelerated(name, arguments, penalties):
    source = ACCELERATED.replace("NAME", name).replace("ARGUMENTS", arguments)
    return source.replace("PENALTIES", penalties)


ANSWERS["fit_lasso"] = SecondAnswer(
    accelerated("fit_lasso", "lam", "lam, 0"),
    SPARSE
    | {
        "ridge-for-lasso": (SHRINK, "z / (1 + 2 * t)"),
        "thresholded-once": (SHRINK, "z", "return w[:-1]", "return soft_threshold(w[:-1], lam)"),
    },
)

ANSWERS["fit_elastic_net"] = SecondAnswer(
    accelerated("fit_elastic_net", "lam1, lam2", "lam1, lam2"),
    SPARSE
    | {
        "penalties-swapped": ("= lam1, lam2", "= lam2, lam1"),
        "lam2-ignored": (" + 2 * l2 * penalised * ahead", ""),
        "lam2-halved": ("2 * l2 * penalised", "l2 * penalised"),
        "lam2-doubled": ("= lam1, lam2", "= lam1, 2 * lam2"),
        "lam1-doubled": (
            "2 * (gram @ ahead - target) + 2 * l2",
            "gram @ ahead - target + l2",
        ),
    },
)
