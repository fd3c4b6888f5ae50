"""ps3 one example at a time, with `math`, and with labels 0 and 1 where the formula allows it."""

from tests.exercises.rewriting import SecondAnswer

ANSWERS = {}

ANSWERS["margins"] = SecondAnswer(
    """
    def margins(w, X, y):
        found = []
        for x, label in zip(X, y):
            score = sum(a * b for a, b in zip(w, x))
            found.append(score if label > 0 else -score)
        return np.array(found)
    """,
    {
        "labels-left-out": (" if label > 0 else -score", ""),
        "sign-for-score": ("sum(a * b for a, b in zip(w, x))", "1 if w @ x > 0 else -1"),
        "divided-by-norm": ("zip(w, x)", "zip(w / (w @ w) ** 0.5, x)"),
        "summed-over-examples": ("np.array(found)", "sum(found)"),
        "column-broadcast": ("score if label > 0 else -score", "label * (X @ w)"),
    },
)

ANSWERS["zero_one_loss"] = SecondAnswer(
    """
    def zero_one_loss(m):
        return [0 if margin > 0 else 1 for margin in m]
    """,
    {
        "zero-counts-as-right": ("> 0", ">= 0"),
        "half-at-zero": ("0 if margin > 0 else 1", "0.5 - np.sign(margin) / 2"),
        "tolerance-at-zero": ("> 0", "> 1e-10"),
        "right-for-wrong": ("> 0", "< 0"),
        "averaged": ("return [", "return np.mean([", "in m]", "in m])"),
    },
)

ANSWERS["hinge_loss"] = SecondAnswer(
    """
    def hinge_loss(m):
        def charge(margin):
            if margin >= 1:
                return 0.0
            return 1 - margin

        return np.vectorize(charge)(m)
    """,
    {
        "margin-1-left-out": (">= 1", ">= 0", "1 - margin", "-margin"),
        "no-floor": ("if margin >= 1:\n            return 0.0", ""),
        "only-misclassified": (">= 1", ">= 0"),
        "max-for-maximum": ("np.vectorize(charge)(m)", "max(0, *(1 - m))"),
        "type-from-first-entry": ("0.0", "0"),
        "averaged": ("(charge)(m)", "(charge)(m).mean()"),
    },
)

ANSWERS["sigmoid"] = SecondAnswer(
    """
    import math

    def sigmoid(z):
        def one(v):
            small = math.exp(-abs(v))
            return (1 if v >= 0 else small) / (1 + small)

        return np.array([one(v) for v in z])
    """,
    {
        "overflow-error": ("-abs(v)", "-v", "(1 if v >= 0 else small)", "1"),
        "exponent-sign": (">= 0", "< 0"),
        "brackets-missing": ("(1 + small)", "1 + small"),
        "inf-over-inf": ("math.exp(-abs(v))", "np.exp(v)", "(1 if v >= 0 else small)", "small"),
        "probabilities-clipped": ("-abs(v)", "-min(abs(v), 15)"),
    },
)

ANSWERS["logistic_loss"] = SecondAnswer(
    """
    def logistic_loss(m):
        found = []
        for v in m:
            top = max(0, -v)
            found.append(top + math.log(math.exp(0 - top) + math.exp(-v - top)))
        return np.array(found)
    """,
    {
        "overflow-error": ("max(0, -v)", "0"),
        "exponent-sign": ("max(0, -v)", "max(0, v)", "(-v - top)", "(v - top)"),
        "base-2-logarithm": ("top + math.log(", "top / math.log(2) + math.log2("),
        "one-for-zero": ("0 - top", "1 - top"),
        "averaged": ("np.array(found)", "sum(found) / len(m)"),
        "overflow-in-loss": ("max(0, -v)", "0", "math.exp(-v", "np.exp(-v"),
        "probabilities-clipped": ("v in m:", "v in m.clip(-50, 50):"),
    },
)

# The five functions of (w, X, y, lam) all end in `total / n + penalty`.
WEIGHTING_MISTAKES = {
    "penalty-missing": (" + penalty", ""),
    "sum-for-mean": ("total / n", "total"),
    "penalty-halved": ("+ penalty", "+ 0.5 * penalty"),
    "penalty-divided-by-n": ("total / n + penalty", "(total + penalty) / n"),
    "penalty-subtracted": ("+ penalty", "- penalty"),
    "loss-sign-flipped": ("total +=", "total -="),
    "c-for-lam": ("lam * ", "", "total / n", "lam * total / n"),
    "c-for-lam-summed": ("lam * ", "0.5 * ", "total / n", "lam * total"),
}

ANSWERS["logistic_objective"] = SecondAnswer(
    """
    def logistic_objective(w, X, y, lam):
        n, total = len(X), 0
        for x, label in zip(X, y):
            score, target = x @ w, (label + 1) / 2
            softplus = max(score, 0) + math.log1p(math.exp(-abs(score)))
            total += softplus - target * score
        penalty = lam * math.hypot(*w) ** 2
        return total / n + penalty
    """,
    WEIGHTING_MISTAKES
    | {
        "overflow-error": ("max(score, 0) + ", "", "-abs(score)", "score"),
        "norm-not-squared": (" ** 2", ""),
        "labels-left-out": ("target * ", ""),
        "zero-one-labels": ("(label + 1) / 2", "label"),
        "overflow-in-loss": ("max(score, 0) + ", "", "math.exp(-abs(score))", "np.exp(score)"),
        "probabilities-clipped": ("x @ w", "np.clip(x @ w, -30, 30)"),
    },
)

ANSWERS["logistic_gradient"] = SecondAnswer(
    """
    def logistic_gradient(w, X, y, lam):
        n, total = len(X), np.zeros(len(w))
        for x, label in zip(X, y):
            score = x @ w
            chance = (1 + math.tanh(score / 2)) / 2
            total += (chance - (label > 0)) * x
        penalty = lam * (w + w)
        return total / n + penalty
    """,
    WEIGHTING_MISTAKES
    | {
        "overflow-error": ("(1 + math.tanh(score / 2)) / 2", "1 / (1 + math.exp(-score))"),
        "zero-one-labels": ("(label > 0)", "label"),
        "exponent-sign": ("score / 2", "-score / 2"),
        "chain-rule-label": ("(label > 0)) * x", "(label > 0)) * label * x"),
        "penalty-gradient-scalar": ("(w + w)", "sum(w + w)"),
        "penalty-gradient-norm": ("(w + w)", "math.hypot(*(w + w))"),
        "inf-over-inf": ("math.tanh(score / 2)", "np.sinh(score / 2) / np.cosh(score / 2)"),
    },
)

ANSWERS["logistic_hessian"] = SecondAnswer(
    """
    def logistic_hessian(w, X, y, lam):
        n, d = X.shape
        total = np.zeros((d, d))
        for x, label in zip(X, y):
            small = math.exp(-abs(x @ w))
            weight = small / (1 + small) ** 2
            total += weight * np.outer(x, x)
        penalty = lam * np.diag([2] * d)
        return total / n + penalty
    """,
    WEIGHTING_MISTAKES
    | {
        "overflow-error": ("-abs(x @ w)", "-x @ w"),
        "weights-p": ("-abs(x @ w)", "-x @ w", " ** 2", ""),
        "label-not-squared": ("weight * ", "label * weight * "),
        "weights-squared": ("weight * np.outer(x, x)", "np.outer(weight * x, weight * x)"),
        "inner-for-outer": ("np.outer(x, x)", "(x @ x.T)"),
        "penalty-on-every-entry": ("np.diag([2] * d)", "2"),
        "inf-over-inf": ("math.exp(-abs(x @ w))", "np.exp(-x @ w)"),
    },
)

ANSWERS["fit_logistic"] = SecondAnswer(
    """
    def fit_logistic(X, y, lam):
        n, d = X.shape
        targets, bend = (y + 1) / 2, 2 * lam
        # No Hessian is above this matrix, so no step overshoots.
        inverse = np.linalg.inv(X.T @ X / (4 * n) + bend * np.eye(d))
        w = np.zeros(d)
        for _ in range(6000):
            slope = ((1 + np.tanh(X @ w / 2)) / 2 - targets) @ X / n + bend * w
            if slope @ slope < 1e-7 * bend:
                break
            w = w - inverse @ slope
        return w
    """,
    {
        "penalty-halved": ("2 * lam", "lam"),
        "penalty-doubled": ("2 * lam", "4 * lam"),
        "sum-for-mean": ("X / (4 * n)", "X / 4", "X / n", "X"),
        "c-for-lam": ("2 * lam", "2 / lam"),
        "intercept-added": ("    n, d", "    X = np.c_[X, np.ones(len(X))]\n    n, d"),
        "zero-one-labels": ("(y + 1) / 2", "y"),
        "penalty-missing": (" + bend * w", ""),
        "too-few-iterations": ("6000", "20"),
    },
)

ANSWERS["svm_objective"] = SecondAnswer(
    """
    def svm_objective(w, X, y, lam):
        n = total = 0
        for x, label in zip(X, y):
            n += 1
            if (shortfall := 1 - label * (x @ w)) > 0:
                total += shortfall
        penalty = lam * math.hypot(*w) ** 2
        return total / n + penalty
    """,
    WEIGHTING_MISTAKES
    | {
        "margin-1-left-out": ("1 - label", "-label"),
        "norm-not-squared": (" ** 2", ""),
        "mean-over-active": ("n += 1", "", "+= shortfall", "+= shortfall\n            n += 1"),
    },
)

ANSWERS["svm_subgradient"] = SecondAnswer(
    """
    def svm_subgradient(w, X, y, lam):
        n, total = 0, np.zeros(len(w))
        for x, label in zip(X, y):
            n += 1
            if label * (x @ w) <= 1:
                total += -label * x
        penalty = lam * (w + w)
        return total / n + penalty
    """,
    WEIGHTING_MISTAKES
    | {
        "only-misclassified": ("<= 1", "<= 0"),
        "mean-over-active": ("n += 1", "", "-label * x", "-label * x\n            n += 1"),
        "every-example-active": ("label * (x @ w) <= 1", "True"),
        "penalty-gradient-scalar": ("(w + w)", "sum(w + w)"),
    },
)
