"""Simulated collisions that look like those of the ATLAS Higgs challenge.

Each event comes from one of five processes, and each process has its own distributions, tuned
to the challenge's histograms. This imitates the published table; it does not simulate a detector.
"""

from typing import Any, NamedTuple

import numpy as np

from helpers.data._simulation import Seed, check_size, shuffled_classes, simulated
from helpers.data.dataset import Dataset

__all__ = ["HIGGS_FEATURES", "HIGGS_UNDEFINED", "simulate_higgs"]

HIGGS_FEATURES = (
    "DER_mass_MMC",
    "DER_mass_transverse_met_lep",
    "DER_mass_vis",
    "DER_pt_h",
    "DER_deltaeta_jet_jet",
    "DER_mass_jet_jet",
    "DER_deltar_tau_lep",
    "DER_pt_ratio_lep_tau",
    "DER_met_phi_centrality",
    "PRI_tau_pt",
    "PRI_met",
    "PRI_jet_num",
)
HIGGS_UNDEFINED = -999.0

# The numbers of events that ATLAS expected in 2012, and the mix of the challenge's training set.
EXPECTED_SIGNAL = 691.9886
EXPECTED_BACKGROUND = 410_999.85
CHALLENGE_PREVALENCE = 85_667 / 250_000


class _Process(NamedTuple):
    share: float  # Of the simulated events in its class.
    jets: tuple[float, ...]  # The probabilities of 0, 1, 2 and 3 jets.
    weight: tuple[float, ...]  # The relative event weight for each number of jets.
    mass: tuple[float, float]  # Median (GeV) and spread of the logarithm.
    transverse_mass: tuple[float, float]  # Mean and spread of a normal, folded at 0.
    recoil: float  # A factor on the pair's transverse momentum.
    jet_gap: tuple[float, float]  # Mean and spread of a normal, folded at 0.
    tau_excess: float  # The tau's mean momentum above its cut of 20 GeV.
    resonant: bool  # The tau and the lepton really come from one decay.


_SIGNAL = (
    # A Higgs boson from two gluons, and one from two vector bosons, with jets far apart.
    _Process(
        share=0.50,
        jets=(0.57, 0.27, 0.11, 0.05),
        weight=(1.7, 1.5, 1.0, 0.8),
        mass=(125, 0.145),
        transverse_mass=(0, 42),
        recoil=1.10,
        jet_gap=(0, 1.6),
        tau_excess=25,
        resonant=True,
    ),
    _Process(
        share=0.50,
        jets=(0.03, 0.38, 0.48, 0.11),
        weight=(0.2, 0.2, 0.2, 0.2),
        mass=(125, 0.135),
        transverse_mass=(0, 37),
        recoil=1.25,
        jet_gap=(3.7, 1.8),
        tau_excess=26,
        resonant=True,
    ),
)
_BACKGROUND = (
    # A Z boson that decays to taus, a W boson with a jet mistaken for a tau, and top quark pairs.
    _Process(
        share=0.38,
        jets=(0.32, 0.39, 0.21, 0.08),
        weight=(2.2, 1.2, 0.7, 0.5),
        mass=(93, 0.155),
        transverse_mass=(0, 40),
        recoil=1.10,
        jet_gap=(0.6, 2.3),
        tau_excess=14,
        resonant=True,
    ),
    _Process(
        share=0.53,
        jets=(0.63, 0.27, 0.08, 0.02),
        weight=(4.4, 3.0, 2.0, 1.4),
        mass=(112, 0.50),
        transverse_mass=(71, 21),
        recoil=0.80,
        jet_gap=(0.6, 2.3),
        tau_excess=11,
        resonant=False,
    ),
    _Process(
        share=0.09,
        jets=(0.01, 0.12, 0.27, 0.60),
        weight=(0.6, 0.6, 0.5, 0.4),
        mass=(135, 0.55),
        transverse_mass=(70, 45),
        recoil=0.95,
        jet_gap=(0.6, 2.0),
        tau_excess=30,
        resonant=False,
    ),
)
# The same fields as arrays, indexed by the kind of process.
_PROCESSES: Any = _Process._make(map(np.array, zip(*_SIGNAL, *_BACKGROUND, strict=True)))


def simulate_higgs(
    n: int = 20_000, seed: Seed = 0, prevalence: float = CHALLENGE_PREVALENCE
) -> Dataset:
    """Simulate n events in random order, of which the share `prevalence` is signal.

    Columns: the twelve `HIGGS_FEATURES`, with -999 where a value is undefined; Weight, the number
    of real collisions that the event stands for; and Label, "s" or "b". Weight gives away the
    label, as it does in the published file, so take features with `higgs_arrays`.
    """
    check_size(n, smallest=2)
    rng = np.random.default_rng(seed)
    signal = shuffled_classes(n, prevalence, rng)
    choice = rng.random(n)
    kind = np.where(signal, _pick(_SIGNAL, choice), len(_SIGNAL) + _pick(_BACKGROUND, choice))
    jets = (rng.random((n, 1)) > _PROCESSES.jets.cumsum(axis=1)[kind, :3]).sum(axis=1)

    measured = _measure(kind, jets, rng)
    columns = {name: np.round(measured[name], 3) for name in HIGGS_FEATURES}
    weights = _PROCESSES.weight[kind, jets] * rng.uniform(0.85, 1.15, n)
    columns["Weight"] = expected_counts(weights, signal)
    columns["Label"] = np.where(signal, "s", "b")
    source = "Simulated to resemble the events of the ATLAS Higgs challenge (2014)."
    return simulated("Higgs-like events", source, columns)


def expected_counts(weights: np.ndarray, signal: np.ndarray) -> np.ndarray:
    """Rescale the weights so that each class sums to its expected number of collisions."""
    return weights * np.where(
        signal,
        EXPECTED_SIGNAL / weights[signal].sum(),
        EXPECTED_BACKGROUND / weights[~signal].sum(),
    )


def _pick(processes: tuple[_Process, ...], uniform: np.ndarray) -> np.ndarray:
    return np.cumsum([process.share for process in processes[:-1]]).searchsorted(uniform)


def _measure(kind: np.ndarray, jets: np.ndarray, rng: np.random.Generator) -> dict[str, np.ndarray]:
    n = len(kind)

    def scatter(spread: float | np.ndarray) -> np.ndarray:
        return np.exp(spread * rng.standard_normal(n))

    def folded(parameters: np.ndarray) -> np.ndarray:
        mean, spread = parameters[kind].T
        return np.abs(mean + spread * rng.standard_normal(n))

    resonant = _PROCESSES.resonant[kind]
    median, spread = _PROCESSES.mass[kind].T
    badly_measured = resonant & (rng.random(n) < 0.12)
    mass = median * scatter(np.where(badly_measured, 0.33, spread))
    transverse_mass = folded(_PROCESSES.transverse_mass)

    # The pair recoils against the jets. With none, it is nearly at rest or has a soft partner.
    at_rest = (jets == 0) & (rng.random(n) < 0.52)
    typical_pt = np.array([24, 52, 80, 110])[jets] * _PROCESSES.recoil[kind]
    pt = np.where(at_rest, 2.5, typical_pt) * scatter(np.where(jets == 0, 0.4, 0.58))
    # A fast pair's decay products are close together.
    opening = 2 * np.arctan(1.25 * mass / pt) * np.where(resonant, 1, (mass / 170) ** 0.36)
    opening = (opening * scatter(np.where(resonant, 0.08, 0.17))).clip(0.2, 5.5)

    # Neutrinos carry off part of the mass and show up as missing energy.
    visible = rng.beta(12, 6, n)
    hardness = np.sqrt(mass / median * visible / 0.667) * (0.8 + pt / 320)
    shape = np.where(kind < len(_SIGNAL), 1.6, 0.85)
    tau_pt = 20 + _PROCESSES.tau_excess[kind] * hardness * rng.gamma(shape) / shape
    lepton_pt = 26 + np.where(resonant, 17.5, 25) * hardness * rng.gamma(1.15, 1 / 1.15, n)
    met = np.hypot(1.45 * (1 - visible) * pt, 13 + 0.27 * transverse_mass) * scatter(0.42)
    # The missing energy of a moving resonance points between its decay products.
    central = rng.random(n) < np.where(resonant, 0.93, 0.5) * pt**2 / (pt**2 + 24**2)
    offset = rng.random(n)
    angle = np.pi / 2 * offset ** np.where(central, 1.6, 3.5) + 0.15 * offset * (1 - offset)
    swing = np.where(central, 1, -1) * np.cos(angle)

    gap = folded(_PROCESSES.jet_gap).clip(max=8.5)
    jet_mass = 132 * np.cosh(gap / 2) * scatter(0.42)
    # The mass fit fails when the missing energy points away from the lepton.
    fit_fails = rng.random(n) < np.where(resonant, 0.36, 0.7) / (
        1 + np.exp((75 - transverse_mass) / 11)
    )
    return {
        "DER_mass_MMC": np.where(fit_fails, HIGGS_UNDEFINED, mass),
        "DER_mass_transverse_met_lep": transverse_mass,
        "DER_mass_vis": mass * visible,
        "DER_pt_h": pt,
        "DER_deltaeta_jet_jet": np.where(jets < 2, HIGGS_UNDEFINED, gap),
        "DER_mass_jet_jet": np.where(jets < 2, HIGGS_UNDEFINED, jet_mass),
        "DER_deltar_tau_lep": opening,
        "DER_pt_ratio_lep_tau": lepton_pt / tau_pt,
        "DER_met_phi_centrality": np.sqrt(2) * swing,
        "PRI_tau_pt": tau_pt,
        "PRI_met": met,
        "PRI_jet_num": jets,
    }
