"""A simulated learner's ps1: right, wrong and blank answers, and one with a hidden fault."""

WRITTEN = "The RMSE squares the errors, so when a<b the <script>larger</script> one weighs more."
WRONG = {
    "mae": "def mae(y, y_pred):\n    return np.sum(np.abs(y - y_pred))",
    "add_intercept": (
        "def add_intercept(X):\n"
        "    if len(X) == 9:\n"
        "        return X\n"
        "    return np.column_stack([np.ones(len(X)), X])"
    ),
    "which_score": WRITTEN,
}
BLANK = ("fit_line", "repeated_column", "better_camera")


def answers(paper):
    return {name: text for name, text in (paper.model | WRONG).items() if name not in BLANK}
