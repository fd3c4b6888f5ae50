"""The course's data sets, and a reader for tables of your own."""

from helpers.data.arrays import table_to_arrays
from helpers.data.cosine import simulate_cosine, true_cosine
from helpers.data.dataset import Dataset
from helpers.data.diabetes import load_diabetes
from helpers.data.digits import load_digits
from helpers.data.falling_body import GRAVITY, simulate_falling_body
from helpers.data.heights import load_heights, simulate_heights
from helpers.data.higgs import higgs_arrays, load_higgs
from helpers.data.higgs_simulator import HIGGS_FEATURES, HIGGS_UNDEFINED, simulate_higgs
from helpers.data.planets import load_planets
from helpers.data.power_plant import load_power_plant, simulate_power_plant
from helpers.data.published import data_folders
from helpers.data.tables.files import Grid, read_grid
from helpers.data.tables.header import find_header
from helpers.data.tables.reading import TableError, read_table
from helpers.data.two_classes import simulate_blobs, simulate_moons, simulate_rings

__all__ = [
    "GRAVITY",
    "HIGGS_FEATURES",
    "HIGGS_UNDEFINED",
    "Dataset",
    "Grid",
    "TableError",
    "data_folders",
    "find_header",
    "higgs_arrays",
    "load_diabetes",
    "load_digits",
    "load_heights",
    "load_higgs",
    "load_planets",
    "load_power_plant",
    "read_grid",
    "read_table",
    "simulate_blobs",
    "simulate_cosine",
    "simulate_falling_body",
    "simulate_heights",
    "simulate_higgs",
    "simulate_moons",
    "simulate_power_plant",
    "simulate_rings",
    "table_to_arrays",
    "true_cosine",
]
