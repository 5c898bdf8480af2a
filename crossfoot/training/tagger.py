"""Training the tagger on a folder of filings with inline XBRL."""

import re
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from random import Random

import numpy as np
import torch
from numpy.typing import NDArray

from crossfoot.datasets import hitab
from crossfoot.document.model import Document
from crossfoot.errors import CrossfootError
from crossfoot.facts import tagger
from crossfoot.facts.features import FIGURE_SLOTS, LINE_SLOTS
from crossfoot.readers import read
from crossfoot.training import tagger_labels, tagger_sheets
from crossfoot.training.recipe import TrainingError
from crossfoot.training.tagger_concepts import describe
from crossfoot.training.tagger_data import Ints, Items, common_concepts, common_hashes, gather
from crossfoot.training.tagger_labels import Labelled
from crossfoot.training.tagger_network import Network, loss_of

RUN = 8
"""Items are drawn in runs of neighbours, which share most of their texts."""
BATCH = {"lines": 48, "figures": 12}
"""In runs."""
_CONTEXT = {"title", "headings", "lead", "labels before", "standing"}
"""An excerpt or a spreadsheet has none of these, so training often hides them all."""
_KEPT = {"label", "column", "shape", "next to", "before", "after"}
_IDENTIFIER = re.compile(rb"identifier[^<>]*>\s*\D{0,2}(\d+)")


@dataclass(frozen=True)
class TaggerRecipe:
    epochs: int = 12
    hashes: int = 67_000
    concepts: int = 900
    fewest_reports: int = 6
    """A concept is learned if this many filings have it."""
    sheets: int = 2_500
    """How many statements to make up."""
    seed: int = 0


def tagger_of(
    folder: Path,
    left_out: Collection[int],
    data: Path | None,
    recipe: TaggerRecipe,
    report: Callable[[str], None],
) -> bytes:
    """`data` is a folder of public sets, whose tables teach the tagger when to be silent."""
    filings = labelled_filings(folder, left_out, report)
    others = [tagger_labels.of_other_tables(each) for each in other_tables(data)] if data else []
    if not others:
        report("tagger: without hitab/ or wtq/ in --data, it takes most tables for financial ones")
    return train_tagger(filings, others, recipe, report)


def filer_number(path: Path) -> int:
    """The CIK, or the company's number in another register. 0 if the file has no tags."""
    found = _IDENTIFIER.search(path.read_bytes())
    return int(found[1]) if found else 0


def is_set_aside(filer: int) -> bool:
    """One company in eight is never trained on, so that confidence can be fitted on it."""
    return filer % 8 == 0


def labelled_filings(
    folder: Path, left_out: Collection[int], report: Callable[[str], None]
) -> list[Labelled]:
    paths = sorted(path for path in folder.glob("*.*htm*") if path.is_file())
    filings = []
    for path in paths:
        filer = filer_number(path)
        if not is_set_aside(filer) and filer not in left_out:
            try:
                document = read(path).facts.analysis.document
            except CrossfootError as error:
                report(f"skipped: {error}")
                continue
            if document.tags:
                filings.append(tagger_labels.of_filing(document))
    if not filings:
        raise TrainingError(f"{folder} holds no filing with inline XBRL that is not set aside.")
    report(
        f"tagger: {len(filings):,} of {len(paths):,} filings; the rest are set aside or untagged"
    )
    return filings


def other_tables(data: Path) -> Iterator[Document]:
    """The training tables of HiTab and WikiTableQuestions, on which the tagger is to be silent."""
    if (samples := data / "hitab" / "train_samples.jsonl").is_file():
        yield from hitab.documents(samples).values()
    if (questions := data / "wtq" / "data" / "training.tsv").is_file():
        for name in sorted(set(re.findall(r"\tcsv/(\S+\.csv)\t", questions.read_text("utf-8")))):
            try:
                yield read(data / "wtq" / "csv" / name)
            except CrossfootError:
                continue


def train_tagger(
    filings: Sequence[Labelled],
    others: Sequence[Labelled],
    recipe: TaggerRecipe,
    report: Callable[[str], None],
) -> bytes:
    """The content of a tagger's file."""
    torch.manual_seed(recipe.seed)
    known = common_concepts(filings, recipe.concepts, min(recipe.fewest_reports, len(filings)))
    known = list(dict.fromkeys([*known, *(concept for concept, *_ in tagger_sheets.written())]))
    random = Random(recipe.seed)
    sheets = [tagger_sheets.sheet(random) for _ in range(recipe.sheets)]
    hashes = common_hashes([*filings, *others[::4], *sheets], recipe.hashes)
    # Quarterly reports are few among filings, and many among what users read.
    tables = (*filings, *(each for each in filings if each.quarterly), *others, *sheets)
    items = {
        "lines": gather([(f.lines, f.line_labels) for f in tables], hashes, known),
        "figures": gather([(f.figures, f.figure_labels) for f in filings], hashes, known),
    }
    network = Network(len(hashes), len(known))
    _fit(network, items, recipe, report)
    concepts = describe(known, filings, _guesses(network.eval(), items["lines"], len(known)))
    return tagger.packed(network.arrays(hashes), concepts)


def _fit(
    network: Network, items: dict[str, Items], recipe: TaggerRecipe, report: Callable[[str], None]
) -> None:
    rng = np.random.default_rng(recipe.seed)
    dense = [each for name, each in network.named_parameters() if name != "vectors.weight"]
    optimizers = [
        torch.optim.SparseAdam([network.vectors.weight], 8e-3),
        torch.optim.AdamW(dense, 2e-3, weight_decay=0.05, fused=True),
    ]
    steps = max(len(items["lines"].slots) // (RUN * BATCH["lines"]), 20)
    total = steps * recipe.epochs
    schedules = [
        torch.optim.lr_scheduler.LambdaLR(each, lambda at: min((at + 1) / 20, 1 - at / total))
        for each in optimizers
    ]
    draws = {layer: _draws(own, layer, rng) for layer, own in items.items() if len(own.slots)}
    for epoch in range(recipe.epochs):
        running = 0.0
        for _ in range(steps):
            for layer, batches in draws.items():
                chosen, slots = next(batches)
                loss = loss_of(network(items[layer], slots, layer), items[layer], chosen, layer)
                (loss if layer == "lines" else loss / 3).backward()
                running += loss.item()
            for optimizer, schedule in zip(optimizers, schedules, strict=True):
                optimizer.step()
                optimizer.zero_grad()
                schedule.step()
        report(f"tagger: epoch {epoch + 1} of {recipe.epochs}, loss {running / steps:.3f}")


def _draws(items: Items, layer: str, rng: np.random.Generator) -> Iterator[tuple[Ints, Ints]]:
    """Batches of items, and their slots with some hidden. Group 0 is empty."""
    names = LINE_SLOTS if layer == "lines" else FIGURE_SLOTS
    context = np.array([name in _CONTEXT for name in names])
    hiding = np.array([0.0 if name in _KEPT else 0.15 for name in names])
    count = len(items.slots)
    while True:
        starts = rng.permutation(np.arange(0, count, RUN) + rng.integers(RUN))
        for some in np.array_split(starts, max(len(starts) // BATCH[layer], 1)):
            chosen = (some[:, None] + np.arange(RUN)).ravel() % count
            hidden = rng.random((len(some), len(names))) < hiding
            hidden |= (rng.random((len(some), 1)) < 0.15) & context
            yield chosen, np.where(hidden.repeat(RUN, 0), 0, items.slots[chosen])


@torch.no_grad()
def _guesses(network: Network, items: Items, concepts: int) -> NDArray[np.float64]:
    """[tagged, guessed]: the mean probability, over company-wide lines.

    What is around a table is hidden, since by that the network knows a filer and its habits.
    """
    (tagged,) = np.nonzero((items.targets["wide"] == 1) & (items.targets["concept"] > 0))
    hidden = np.array([name in _CONTEXT for name in LINE_SLOTS])
    guesses = np.zeros((concepts + 1, concepts + 1))
    for chosen in np.array_split(tagged, len(tagged) // 2048 + 1):
        outputs = network(items, np.where(hidden, 0, items.slots[chosen]), "lines")
        chances = outputs[:, tagger.OTHER :].softmax(1).numpy()
        np.add.at(guesses, items.targets["concept"][chosen], chances)
    shares: NDArray[np.float64] = guesses / (guesses.sum(1, keepdims=True) + 3)
    return shares[1:, 1:]
