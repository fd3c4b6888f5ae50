"""Each calculation, worked in fractions from nothing but the numbers that its text shows."""

import re
from fractions import Fraction
from functools import cache
from statistics import mean, pstdev


@cache
def numbers(text):
    found = re.findall(r"(?:[-+] ?)?[0-9]+(?:[./][0-9]+)?", text.replace("−", "-"))
    return [Fraction(number.replace(" ", "")) for number in found]


def solved(item):
    """The answer's numbers."""
    # A factor of 1 is not written.
    text = re.sub(r"(?<=[=+−] )(?=w[³.]|\(w [+−] \d+\)² starts)|(?<=−)(?=w)", "1", item.text)
    words, *table = text.split("\n|")
    rows = [numbers(row.partition("|")[2]) for row in table if ":--" not in row]
    answer = globals()[item.question](words, *numbers(words), *rows)
    return answer if isinstance(answer, list) else [answer]


def _shrunk(z, t):
    return z - max(-t, min(t, z))


def mean_squared_error(_, y, predicted):
    return mean((a - b) ** 2 for a, b in zip(y, predicted, strict=True))


def mean_absolute_error(_, y, predicted):
    return mean(abs(a - b) for a, b in zip(y, predicted, strict=True))


def share_explained(_, y, predicted):
    return 1 - mean_squared_error(_, y, predicted) / mean((a - mean(y)) ** 2 for a in y)


def intercept_of_a_line(_, x, y):
    together = sum((a - mean(x)) * b for a, b in zip(x, y, strict=True))
    return mean(y) - mean(x) * together / sum((a - mean(x)) ** 2 for a in x)


def gradient_of_the_mse(_, w0, w1, x, y):
    return mean(2 * a * (w0 + w1 * a - b) for a, b in zip(x, y, strict=True))


def central_difference(_, a, b, eps, w):
    return a * (3 * w**2 + eps**2) + b


def two_steps_of_descent(_, a, shift, w, step):
    return (w + shift) * (1 - 2 * a * step) ** 2 - shift


def two_steps_with_momentum(_, w, a, shift, step, beta):
    v = -step * a * (w + shift)
    return w + v + beta * v - step * a * (w + v + shift)


def smallest_margin(_, w1, w2, x, y):
    return min(label * (w1 * a + w2 * b) for a, b, label in zip(x[::2], x[1::2], y, strict=True))


def logistic_slope(_, x, y, p):
    return mean((q - (label > 0)) * a for a, label, q in zip(x, y, p, strict=True))


def svm_value(_, w, lam, x, y):
    return mean(max(Fraction(0), 1 - w * a * b) for a, b in zip(x, y, strict=True)) + lam * w**2


def svm_slope(_, w, lam, x, y):
    return mean(-a * b * (w * a * b < 1) for a, b in zip(x, y, strict=True)) + 2 * lam * w


def confusion_counts(_, y, predicted):
    pairs = list(zip(y, predicted, strict=True))
    return [pairs.count(pair) for pair in [(1, 1), (-1, 1), (1, -1), (-1, -1)]]


def precision_or_recall(words, _, signal, selected, both):
    return both / (selected if "precision" in words else signal)


def area_under_the_curve(_, scores, y):
    up, down = ([s for s, label in zip(scores, y, strict=True) if label == k] for k in (1, -1))
    return mean(Fraction((a > b) + (a >= b), 2) for a in up for b in down)


def precision_in_a_population(_, tpr, fpr, ill):
    return tpr * ill / (tpr * ill + fpr * (100 - ill))


def predicting_with_powers(_, _degree, a, b, c, d, x):
    return a + x * (b + x * (c + x * d))


def size_of_a_training_set(_, n, k):
    return n - n // k - (n % k > 0)


def three_folds(_, folds, y):
    rows = list(zip(folds, y, strict=True))
    return mean(abs(a - mean(b for other, b in rows if other != fold)) for fold, a in rows)


def scaling_without_a_leak(_, *values):
    *train, _first, _second, asked = values
    return round((asked - mean(train)) / Fraction(pstdev(train)), 2)


def gain_of_a_direction(_, n, s, _1, lam):
    return s / (s**2 + n * lam)


def soft_thresholding(_, *values):
    return sum(_shrunk(z, values[-1]) for z in values[:-1])


def lasso_weight(_, lam, x, y):
    return _shrunk(mean(a * b for a, b in zip(x, y, strict=True)), lam / 2)


def elastic_net_weight(_, shift, lam1, lam2):
    return _shrunk(-shift, lam1 / 2) / (1 + lam2)
