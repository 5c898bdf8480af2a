"""Every choice that shapes a training run. It imports no torch, so that `--help` is quick."""

from dataclasses import dataclass, field
from pathlib import Path

from crossfoot.errors import CrossfootError

TERMS = ("coarse", "row", "column", "value")
MAPPINGS = ("identity", "linear", "mlp")
SHARES = {
    "finqa": 52,
    "tatqa": 27,
    "hitab": 52,
    "multihiertt": 5,
    "convfinqa": 4,
    "authored-filings": 16,
    "authored-pages": 33,
    "authored-tables": 38,
    "filings": 13,
    "synthetic": 10,
    "saved": 4,
    "likes": 6,
}
"""How often each source is drawn from, among those that a run has."""


class TrainingError(CrossfootError):
    """A run cannot start or resume as it was asked to."""


@dataclass(frozen=True)
class Recipe:
    data: Path | None = None
    """A folder with any of the public sets, each in a folder of its name."""
    filings: Path | None = None
    """A folder of filings with inline XBRL, about which questions are generated."""
    leave_out: tuple[int, ...] = ()
    """Filers that nothing may learn from."""
    saved: tuple[Path, ...] = ()
    start: Path | None = None
    """The model folder to continue from. None starts from the base encoders."""
    generator_base: str = "intfloat/e5-small-v2"
    retriever_base: str = "sentence-transformers/all-MiniLM-L6-v2"
    shares: dict[str, int] = field(default_factory=lambda: dict(SHARES))
    synthetic: int = 10_000
    """Questions to generate about filings. A quarter as many are about pages and sheets."""
    encoder_examples: int = 6_000
    frame_examples: int = 400_000
    scorer_examples: int = 100_000
    generator_examples: int = 250_000
    """With the three above, how many examples each network sees, repeats included."""
    judge_examples: int = 4_200
    """Questions on what was set aside from training. With 0, or no filings, the judge is kept."""
    minutes: float | None = None
    """Ends the generator's schedule by then, if its examples have not. Not repeatable."""
    learning_rate: float = 1.7e-4
    """Of the generator's pretrained layers."""
    frame_rate: float = 2e-4
    terms: tuple[str, ...] = TERMS
    f1: str = "linear"
    f2: str = "linear"
    temperature: float = 0.1
    program_weight: float = 1.0
    """MGCC's lambda. At 1 the generator has no contrast, which did not help it in ablations."""
    calibrate: bool = True
    """Whether to fit the judge, and then to score the dev sets in `data`."""
    seed: int = 0
    device: str = "cpu"
