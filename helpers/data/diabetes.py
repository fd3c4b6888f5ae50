"""The progress of diabetes in 442 patients."""

from helpers.data.dataset import Dataset

__all__ = ["load_diabetes"]


def load_diabetes() -> Dataset:
    """Ten unscaled features (age, sex, bmi, bp, s1 to s6) and y, the progression after a year."""
    from sklearn import datasets  # Slow to import, and most notebooks never need it.

    table = datasets.load_diabetes(as_frame=True, scaled=False).frame
    source = (
        'Efron, Hastie, Johnstone and Tibshirani (2004), "Least Angle Regression", '
        "as shipped with scikit-learn."
    )
    return Dataset(table.rename(columns={"target": "y"}), False, "diabetes study", source)
