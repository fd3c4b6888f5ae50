"""ps1 in plain loops, and with other algebra than the model answers'."""

from tests.exercises.rewriting import SecondAnswer

ANSWERS = {}

ANSWERS["mse"] = SecondAnswer(
    """
    def mse(y, y_pred):
        total = 0
        for i in range(len(y)):
            miss = y_pred[i] - y[i]
            total += miss * miss
        return total / len(y)
    """,
    {
        "sum-for-mean": ("total / len(y)", "total"),
        "divided-twice": ("miss * miss", "miss * miss / len(y)"),
        "n-minus-one": ("/ len(y)", "/ i"),
        "halved": ("miss * miss", "0.5 * miss * miss"),
        "rmse-for-mse": ("total / len(y)", "(total / len(y)) ** 0.5"),
        "squared-after-mean": ("miss * miss", "miss", "total / len(y)", "(total / len(y)) ** 2"),
        "variance-of-errors": ("- y[i]", "- y[i] - (sum(y_pred) - sum(y)) / len(y)"),
        "squared-before-subtracting": ("miss * miss", "y_pred[i] ** 2 - y[i] ** 2"),
        "caret-for-power": ("miss * miss", "float(miss) ^ 2"),
        "column-broadcast": ("y_pred[i]", "y_pred", "total / len(y)", "np.mean(total / len(y))"),
    },
)

ANSWERS["rmse"] = SecondAnswer(
    """
    def rmse(y, y_pred):
        misses = [guess - truth for truth, guess in zip(y, y_pred)]
        length = 0
        for miss in misses:
            length = np.hypot(length, miss)
        return length / len(y) ** 0.5
    """,
    {
        "root-missing": ("length / len(y) ** 0.5", "length**2 / len(y)"),
        "root-before-mean": ("np.hypot(length, miss)", "length + np.sqrt(miss**2)", " ** 0.5", ""),
        "sum-for-mean": (" / len(y) ** 0.5", ""),
        "divided-outside-root": ("len(y) ** 0.5", "len(y)"),
        "halved-for-root": ("length / len(y) ** 0.5", "(length**2 / len(y)) ** 1 / 2"),
        "spread-of-errors": ("length, miss)", "length, miss - np.mean(misses))"),
        "column-broadcast": (
            "for truth, guess in zip(y, y_pred)",
            "for truth in y for guess in y_pred",
            "len(y)",
            "len(misses)",
        ),
    },
)

ANSWERS["mae"] = SecondAnswer(
    """
    def mae(y, y_pred):
        over, under = y_pred - y, y - y_pred
        sizes = np.where(over > 0, over, under)
        return sizes.sum() / sizes.size
    """,
    {
        "sum-for-mean": (" / sizes.size", ""),
        "absolute-after-mean": (
            "y_pred - y, y - y_pred",
            "(y_pred - y).mean(), (y - y_pred).mean()",
        ),
        "absolute-missing": ("np.where(over > 0, over, under)", "over"),
        "median-for-mean": ("sizes.sum() / sizes.size", "np.percentile(sizes, 50)"),
        "column-broadcast": ("y_pred - y, y - y_pred", "y_pred[:, None] - y, y - y_pred[:, None]"),
    },
)

ANSWERS["r2"] = SecondAnswer(
    """
    def r2(y, y_pred):
        n = len(y)
        centre = sum(y) / n
        left = total = 0
        for truth, guess in zip(y, y_pred):
            left += (guess - truth) ** 2
            total += (truth - centre) ** 2
        return (total - left) / total
    """,
    {
        "mean-of-predictions": ("sum(y)", "sum(y_pred)"),
        "squared-correlation": (
            "left += (guess - truth) ** 2",
            "left += (guess - y_pred.mean()) * (truth - centre)",
            "(total - left) / total",
            "left**2 / total / (n * y_pred.var())",
        ),
        "explained-over-total": ("guess - truth", "guess - centre", "(total - left)", "left"),
        "arguments-swapped": ("r2(y, y_pred)", "r2(y_pred, y)"),
        "one-minus-missing": ("(total - left)", "left"),
        "variance-of-errors": ("guess - truth", "guess - truth - np.mean(y_pred - y)"),
        "mean-over-sum": ("total - left", "total - left / n"),
        "n-minus-one": ("(total - left) / total", "1 - (left / n) / (total / (n - 1))"),
        "clipped-at-zero": ("(total - left)", "max(total - left, 0)"),
    },
)

ANSWERS["fit_line"] = SecondAnswer(
    """
    def fit_line(x, y):
        n = len(x)
        x_bar, y_bar = sum(x) / n, sum(y) / n
        rise = run = 0
        for a, b in zip(x, y):
            u, v = a - x_bar, b - y_bar
            rise += u * v / n
            run += u * u / n
        slope = rise / run
        return [slope, sum(b - slope * a for a, b in zip(x, y)) / n]
    """,
    {
        "through-origin": (
            "a - x_bar, b - y_bar",
            "a, b",
            "sum(b - slope * a for a, b in zip(x, y)) / n",
            "0",
        ),
        "means-not-subtracted": ("a - x_bar, b - y_bar", "a, b"),
        "mixed-divisors": ("u * v / n", "u * v / (n - 1)"),
        "spread-of-y": ("u * u", "v * v"),
        "intercept-left-centred": ("slope * a", "slope * (a - x_bar)"),
        "intercept-sign": ("b - slope", "b + slope"),
        "not-centred": (
            "a - x_bar, b - y_bar",
            "a, b",
            "rise / run",
            "(rise - x_bar * y_bar) / (run - x_bar**2)",
        ),
    },
)

ANSWERS["add_intercept"] = SecondAnswer(
    """
    def add_intercept(X):
        n, d = X.shape
        wide = np.ones((n, d + 1))
        for j in range(d):
            wide[:, j + 1] = X[:, j]
        return wide
    """,
    {
        "intercept-last": ("j + 1", "j"),
        "zeros-for-ones": ("ones", "zeros"),
        "row-for-column": ("(n, d + 1)", "(n + 1, d)", "[:, j + 1]", "[1:, j]"),
        "intercept-doubled": ("d + 1", "d + 2", "j + 1", "j + 2"),
        "intercept-missing": ("return wide", "return X"),
    },
)

ANSWERS["fit_least_squares"] = SecondAnswer(
    """
    import scipy.linalg

    def fit_least_squares(X, y):
        Q, R, order = scipy.linalg.qr(X, mode="economic", pivoting=True)
        rank = sum(abs(np.diag(R)) > 1e-13 * abs(R[0, 0]))
        target = Q.T @ y
        w = np.zeros(X.shape[1])
        for i in reversed(range(rank)):
            w[order[i]] = (target[i] - R[i] @ w[order]) / R[i, i]
        return w
    """,
    {
        "intercept-added": ("    Q, R,", "    X = add_intercept(X)\n    Q, R,"),
        "whole-lstsq-result": (
            "return w",
            "return scipy.linalg.lstsq(R[:, order.argsort()], target)",
        ),
        "predictions-for-weights": ("return w", "return Q[:, :rank] @ target[:rank]"),
        "one-feature-at-a-time": (
            "return w",
            "return [column @ y / (column @ column) for column in X.T]",
        ),
        "explicit-inverse": ("return w", "return (scipy.linalg.inv(R) @ target)[order.argsort()]"),
        "no-cut-off": ("range(rank)", "range(len(R))"),
        "normal-equations": ("qr(X,", "qr(X.T @ X,", "Q.T @ y", "Q.T @ X.T @ y"),
    },
)

ANSWERS["estimate_gravity"] = SecondAnswer(
    """
    def estimate_gravity(t, height):
        rows = [[-0.5 * s * s, s, 1] for s in t]
        weights = fit_least_squares(np.array(rows), height)
        return weights[0]
    """,
    {
        "coefficient-for-g": ("-0.5 * s * s", "s * s"),
        "half-of-g": ("-0.5 * s", "-s"),
        "wrong-end-of-weights": ("weights[0]", "weights[2]"),
        "released-from-rest": (", s, 1]", ", 1]"),
        "intercept-missing": (", s, 1]", ", s]"),
        "first-reading-as-h0": (", s, 1]", ", s]", "rows), height", "rows), height - height[0]"),
        "sign-discarded": ("weights[0]", "abs(weights[0])"),
    },
)
