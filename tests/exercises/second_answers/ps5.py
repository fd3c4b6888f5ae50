"""ps5 with lists, loops and `np.polyfit`, where the model answers broadcast and index."""

from tests.exercises.rewriting import SecondAnswer

ANSWERS = {}

ANSWERS["polynomial_features"] = SecondAnswer(
    """
    def polynomial_features(x, degree):
        powers = list(range(degree + 1))
        table = np.empty((len(x), len(powers)))
        for i, value in enumerate(x.tolist()):
            for j, power in enumerate(powers):
                table[i, j] = value**power
        return table
    """,
    {
        "degree-off-by-one": ("degree + 1", "degree"),
        "power-too-many": ("degree + 1", "degree + 2"),
        "constant-missing": ("range(", "range(1, "),
        "highest-first": ("degree + 1", "degree, -1, -1"),
        "transposed": ("len(x), len(powers)", "len(powers), len(x)", "[i, j]", "[j, i]"),
        "multiples-for-powers": ("value**power", "value * power"),
        "caret-for-power": ("value**power", "value ^ power"),
        "always-linear": ("list(range(degree + 1))", "[0, 1, *range(2, degree + 1)]"),
    },
)

ANSWERS["holdout_split"] = SecondAnswer(
    """
    def holdout_split(n, n_validation, rng):
        train, validation = list(range(n)), []
        while len(validation) < n_validation:
            validation.append(train.pop(rng.integers(len(train))))
        return train, validation
    """,
    {
        "not-shuffled": ("rng.integers(len(train))", ""),
        "masks-for-indices": (
            "return train, validation",
            "return [i in train for i in range(n)], [i in validation for i in range(n)]",
        ),
        "float-indices": ("validation.append(", "validation = np.append(validation, "),
        "parts-swapped": ("return train, validation", "return validation, train"),
        "with-replacement": (
            "train.pop(rng.integers(len(train)))",
            "rng.integers(n)",
            "return train,",
            "return [i for i in train if i not in validation],",
        ),
        "parts-overlap": ("return train,", "return list(range(n)),"),
        "wrong-size": ("< n_validation", "<= n_validation"),
    },
)

# `kfold` and `stratified_kfold` deal the rows like cards, and so share most of their edits.
DEALT = {
    "not-shuffled": ("rng.shuffle(deck)", "rng.permutation(deck)"),
    "masks-for-indices": (
        "splits.append((train, hand))",
        "splits.append((np.isin(range(n), train), np.isin(range(n), hand)))",
    ),
    "float-indices": ("(train, hand)", "(train, np.concatenate([[], hand]))"),
    "parts-swapped": ("(train, hand)", "(hand, train)"),
    "folds-for-splits": ("return splits", "return hands"),
    "one-fold-only": ("    splits.append", "splits.append"),
    "parts-overlap": (" if row not in hand", ""),
    "leftovers-dropped": ("enumerate(deck)", "enumerate(deck[: len(deck) // k * k])"),
    "leftovers-piled": ("turn % k", "turn % k if turn < len(deck) // k * k else 0"),
}

ANSWERS["kfold"] = SecondAnswer(
    """
    def kfold(n, k, rng):
        hands, splits = [[] for _ in range(k)], []
        deck = list(range(n))
        rng.shuffle(deck)
        for turn, card in enumerate(deck):
            hands[turn % k].append(card)
        for hand in hands:
            train = [row for row in range(n) if row not in hand]
            splits.append((train, hand))
        return splits
    """,
    DEALT
    | {
        "shuffled-for-each-split": (
            "in hands:",
            "in (rng.permutation(n)[j::k] for j in range(k)):",
        ),
        "size-rounded-up": ("turn % k", "turn // int(np.ceil(n / k))"),
    },
)

ANSWERS["cross_validate"] = SecondAnswer(
    """
    def cross_validate(fit, loss, X, y, folds):
        scores = []
        for k in range(len(folds)):
            seen, unseen = folds[k]
            model = fit(X.take(seen, axis=0), y.take(seen))
            truth, guess = y.take(unseen), model(X.take(unseen, axis=0))
            scores += [loss(truth, guess)]
        return sum(scores) / len(scores)
    """,
    {
        "one-fold-only": ("    return sum", "        return sum"),
        "last-fold-only": ("scores +=", "scores ="),
        "training-loss": ("y.take(unseen)", "y.take(seen)", "X.take(unseen", "X.take(seen"),
        "fitted-on-all-rows": ("X.take(seen, axis=0), y.take(seen)", "X, y"),
        "fitted-on-validation": ("y.take(seen)", "y.take(unseen)", "X.take(seen", "X.take(unseen"),
        "parts-swapped": ("seen, unseen =", "unseen, seen ="),
        "loss-arguments-swapped": ("loss(truth, guess)", "loss(guess, truth)"),
        "loss-ignored": ("loss(truth, guess)", "sum((guess - truth) ** 2) / len(truth)"),
        "weighted-by-size": ("[loss(truth, guess)]", "[loss(truth, guess)] * len(unseen)"),
        "predictions-pooled": (
            "[loss(truth, guess)]",
            "zip(truth, guess)",
            "sum(scores) / len(scores)",
            "loss(*np.transpose(scores))",
        ),
        "sum-for-mean": (" / len(scores)", ""),
        "best-fold": ("sum(scores) / len(scores)", "sorted(scores)[0]"),
        "losses-not-averaged": ("sum(scores) / len(scores)", "np.array(scores)"),
    },
)

ANSWERS["select_degree"] = SecondAnswer(
    """
    def select_degree(x, y, degrees, folds):
        least, winner = np.inf, None
        for p in degrees:
            errors = []
            for train, val in folds:
                curve = np.polyfit(x[train], y[train], p)
                misses = np.polyval(curve, x[val]) - y[val]
                errors.append(misses @ misses / len(misses))
            score = sum(errors) / len(errors)
            if score < least:
                least, winner = score, p
        return winner, np.polyfit(x, y, winner)[::-1]
    """,
    {
        "training-loss": ("x[val]) - y[val]", "x[train]) - y[train]"),
        "no-refit": ("np.polyfit(x, y, winner)", "np.polyfit(x[train], y[train], winner)"),
        "fold-weights-averaged": (
            "np.polyfit(x, y, winner)",
            "(sum(np.polyfit(x[t], y[t], winner) for t, _ in folds) / len(folds))",
        ),
        "index-for-degree": ("return winner", "return degrees.index(winner)"),
        "highest-first": ("[::-1]", ""),
        "last-degree-refitted": ("x, y, winner", "x, y, p"),
        "degree-off-by-one": ("y[train], p)", "y[train], p - 1)", "y, winner", "y, winner - 1"),
        "stops-at-first-rise": ("= score, p", "= score, p\n        else:\n            break"),
        "unlisted-degrees": ("in degrees", "in range(1, max(degrees) + 1)"),
        "one-fold-only": ("in folds", "in folds[:1]"),
        "last-fold-only": (
            "errors.append(misses @ misses / len(misses))",
            "errors = [np.mean(misses**2)]",
        ),
        "best-fold": ("sum(errors) / len(errors)", "min(errors)"),
        "largest-error": ("np.inf", "0", "score < least", "score > least"),
        "predictions-pooled": ("append(misses @ misses / len(misses))", "extend(misses**2)"),
        "rmse-for-mse": ("misses @ misses / len(misses)", "(misses @ misses / len(misses)) ** 0.5"),
        "mae-for-mse": ("misses @ misses", "sum(abs(misses))"),
    },
)

ANSWERS["stratified_kfold"] = SecondAnswer(
    """
    def stratified_kfold(y, k, rng):
        n, hands, splits = len(y), [[] for _ in range(k)], []
        for label in (1, -1):
            deck = [i for i in range(n) if y[i] == label]
            rng.shuffle(deck)
            for turn, card in enumerate(deck):
                hands[turn % k].append(card)
        for hand in hands:
            train = [row for row in range(n) if row not in hand]
            splits.append((train, hand))
        return splits
    """,
    DEALT
    | {
        "shuffled-for-each-split": (
            "in hands:",
            "in ([i for c in (1, -1) for i in rng.permutation(np.where(y == c)[0])[j::k]]"
            " for j in range(k)):",
        ),
        "not-stratified": ("in (1, -1)", "in [None]", " if y[i] == label", ""),
        "labels-as-0-1": ("(1, -1)", "(0, 1)"),
        "small-class-skipped": ("enumerate(deck)", "enumerate(deck if len(deck) >= k else [])"),
    },
)

ANSWERS["standardize"] = SecondAnswer(
    """
    def standardize(X_train, X_val):
        Z_train, Z_val = np.zeros(X_train.shape), np.zeros(X_val.shape)

        def scaled(values, known):
            centre = sum(known) / len(known)
            spread = (sum((known - centre) ** 2) / len(known)) ** 0.5
            if spread == 0:
                return values - centre
            return (values - centre) / spread

        for j, column in enumerate(X_train.T):
            Z_train[:, j], Z_val[:, j] = scaled(column, column), scaled(X_val[:, j], column)
        return Z_train, Z_val
    """,
    {
        "validation-scaled-by-itself": ("X_val[:, j], column", "X_val[:, j], X_val[:, j]"),
        "pooled-statistics": (
            "        centre =",
            "        known = np.append(known, X_val[:, j])\n        centre =",
        ),
        "divisor-n-minus-1": ("2) / len(known)", "2) / (len(known) - 1)"),
        "variance-for-deviation": (" ** 0.5", ""),
        "axis-missing": ("        centre =", "        known = X_train.ravel()\n        centre ="),
        "not-centred": ("(values - centre) / spread", "values / spread"),
        "validation-not-scaled": ("return Z_train, Z_val", "return Z_train, X_val"),
        "division-by-zero": ("spread == 0", "spread < 0"),
        "constant-column-zeroed": ("return values - centre", "return 0"),
        "tiny-divisor": ("return values - centre", "spread = 1e-8"),
    },
)

ANSWERS["kde_log_likelihood"] = SecondAnswer(
    """
    import math

    def kde_log_likelihood(train, val, width):
        area = width * math.sqrt(2 * math.pi)
        logs = []
        for v in val:
            exponents = [-((v - x) ** 2) / (2 * width**2) for x in train]
            top = max(exponents)
            height = sum(math.exp(e - top) for e in exponents) / len(train)
            logs.append(top + math.log(height / area))
        return sum(logs) / len(logs)
    """,
    {
        "kernel-not-normalised": (" / area", ""),
        "width-not-in-normaliser": ("width * math", "math"),
        "root-two-pi-missing": (" * math.sqrt(2 * math.pi)", ""),
        "bumps-summed": (" / len(train)", ""),
        "divided-by-wrong-count": ("len(train)", "len(val)"),
        "sum-for-mean": (" / len(logs)", ""),
        "width-as-variance": ("width**2", "width", "width * math.sqrt(", "math.sqrt(width * "),
        "width-relative-to-data": ("    area =", "    width *= train.std(ddof=1)\n    area ="),
        "half-missing": ("(2 * width**2)", "width**2"),
        "sets-swapped": ("(train, val, width)", "(val, train, width)"),
        "log-of-mean": ("sum(logs) / len(logs)", "math.log(sum(map(math.exp, logs)) / len(logs))"),
        "log-of-each-bump": (
            "math.exp(e - top)",
            "e - top",
            "math.log(height / area)",
            "height - math.log(area)",
        ),
        "log-missing": ("top + math.log(height / area)", "math.exp(top) * height / area"),
        "underflow": ("max(exponents)", "0"),
        "density-floored": ("max(exponents)", "0", "height / area", "max(height / area, 1e-12)"),
    },
)
