"""Small pictures of handwritten digits."""

from helpers.data.dataset import Dataset

__all__ = ["load_digits"]


def load_digits() -> Dataset:
    """1,797 pictures: 64 columns pixel_<row>_<column>, from 0 (paper) to 16 (ink), and digit.

    After `X, digit = load_digits().xy("digit")`, picture i is `X[i].reshape(8, 8)`.
    """
    from sklearn import datasets  # Slow to import, and most notebooks never need it.

    table = datasets.load_digits(as_frame=True).frame
    source = (
        "Alpaydin and Kaynak (1998), Optical Recognition of Handwritten Digits, "
        "UCI Machine Learning Repository, as shipped with scikit-learn."
    )
    return Dataset(table.rename(columns={"target": "digit"}), False, "handwritten digits", source)
