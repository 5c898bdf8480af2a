"""Every choice that shapes a training run. It imports no torch, so that `--help` is quick."""

from dataclasses import dataclass, field
from pathlib import Path

from crossfoot.errors import CrossfootError

TERMS = ("coarse", "row", "column", "value")
MAPPINGS = ("identity", "linear", "mlp")
SHARES = {
    "finqa": 31,
    "tatqa": 14,
    "hitab": 17,
    "multihiertt": 2,
    "convfinqa": 0,
    "synthetic": 36,
    "saved": 10,
}
"""How often each source is drawn from, among those that a run has."""


class TrainingError(CrossfootError):
    """A run cannot start or resume as it was asked to."""


@dataclass(frozen=True)
class Recipe:
    data: Path | None = None
    """A folder with any of the public sets, each in a folder of its name."""
    saved: tuple[Path, ...] = ()
    start: Path | None = None
    """The model folder to continue from. None starts from the base encoders."""
    generator_base: str = "intfloat/e5-small-v2"
    retriever_base: str = "sentence-transformers/all-MiniLM-L6-v2"
    shares: dict[str, int] = field(default_factory=lambda: dict(SHARES))
    synthetic: int = 30_000
    encoder_examples: int = 6_000
    scorer_examples: int = 30_000
    generator_examples: int = 100_000
    """With the two above, how many examples each network sees, repeats included."""
    minutes: float | None = None
    """Ends the generator's schedule by then, if its examples have not. Not repeatable."""
    learning_rate: float = 1.7e-4
    """Of the generator's pretrained layers."""
    terms: tuple[str, ...] = TERMS
    f1: str = "linear"
    f2: str = "linear"
    temperature: float = 0.1
    program_weight: float = 1.0
    """MGCC's lambda. At 1 the generator has no contrast, which did not help it in ablations."""
    calibrate: bool = True
    """Whether to score the dev sets in `data`, and fit the confidence on half of each."""
    seed: int = 0
    device: str = "cpu"
