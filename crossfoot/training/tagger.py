"""Training the tagger on a folder of filings with inline XBRL."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch

from crossfoot.datasets import hitab
from crossfoot.document.model import Document
from crossfoot.errors import CrossfootError
from crossfoot.facts import tagger
from crossfoot.facts.concepts import Concepts
from crossfoot.facts.features import FIGURE_SLOTS, LINE_SLOTS
from crossfoot.facts.model import TableKind
from crossfoot.readers import read
from crossfoot.training import tagger_labels
from crossfoot.training.recipe import TrainingError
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
    hashes: int = 66_000
    concepts: int = 900
    fewest_reports: int = 6
    """A concept is learned if this many filings have it."""
    seed: int = 0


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
    out: Path,
    report: Callable[[str], None],
) -> None:
    torch.manual_seed(recipe.seed)
    known = common_concepts(filings, recipe.concepts, min(recipe.fewest_reports, len(filings)))
    hashes = common_hashes([*filings, *others[::4]], recipe.hashes)
    items = {
        "lines": gather([(f.lines, f.line_labels) for f in (*filings, *others)], hashes, known),
        "figures": gather([(f.figures, f.figure_labels) for f in filings], hashes, known),
    }
    network = Network(len(hashes), len(known))
    _fit(network, items, recipe, report)
    concepts = Concepts(
        known,
        _printed_labels(filings, known),
        _alternatives(network.eval(), items["lines"], known),
        _homes(filings, known),
    )
    tagger.save(out, network.arrays(hashes), concepts)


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


def _printed_labels(filings: Sequence[Labelled], known: Sequence[str]) -> dict[str, list[str]]:
    """Only labels that several filers print, so that none is one company's own."""
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for filing in filings:
        pairs = {
            (name, label.printed.lower().replace("’", "'"))
            for label in filing.line_labels
            if label.printed and label.meaning and label.meaning.company_wide
            for name in label.meaning.concepts
        }
        for name, printed in sorted(pairs):
            counts[name][printed] += 1
    return {
        name: [printed for printed, count in counts[name].most_common(12) if count > 1]
        for name in known
    }


def _homes(filings: Sequence[Labelled], known: Sequence[str]) -> dict[str, str]:
    """The kind of table that prints each concept, company-wide, in the most filings."""
    counts: dict[str, Counter[TableKind]] = defaultdict(Counter)
    for filing in filings:
        pairs = {
            (name, label.kind)
            for label in filing.line_labels
            if label.printed and label.kind and label.meaning and label.meaning.company_wide
            for name in label.meaning.concepts
        }
        for name, kind in sorted(pairs):
            counts[name][kind] += 2 if kind.is_statement else 1
    return {name: counts[name].most_common(1)[0][0].value for name in known if counts[name]}


@torch.no_grad()
def _alternatives(network: Network, items: Items, known: Sequence[str]) -> dict[str, list[str]]:
    """Concepts that print does not tell apart: each is often guessed where the other is tagged."""
    (tagged,) = np.nonzero((items.targets["wide"] == 1) & (items.targets["concept"] > 0))
    context = np.array([name in _CONTEXT for name in LINE_SLOTS])
    guesses = np.zeros((len(known) + 1, len(known) + 1))
    for chosen in np.array_split(tagged, len(tagged) // 2048 + 1):
        outputs = network(items, np.where(context, 0, items.slots[chosen]), "lines")
        chances = outputs[:, tagger.OTHER :].softmax(1).numpy()
        np.add.at(guesses, items.targets["concept"][chosen], chances)
    shares = (guesses / (guesses.sum(1, keepdims=True) + 3))[1:, 1:]
    np.fill_diagonal(shares, 0)
    alike = np.maximum(shares, shares.T)
    return {
        name: [known[other] for other in np.argsort(-row)[:4] if row[other] > 0.15]
        for name, row in zip(known, alike, strict=True)
        if row.max() > 0.15
    }
