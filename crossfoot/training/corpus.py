"""The examples of a run, and the seeded order in which it draws them."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import lru_cache
from pathlib import Path
from random import Random

from crossfoot.datasets import convfinqa, finqa, hitab, multihiertt, saved, synthetic, tatqa
from crossfoot.datasets.example import Example, Examples
from crossfoot.document.model import Document
from crossfoot.training.recipe import Recipe, TrainingError

TRAIN_FILES = {
    "finqa": (finqa.examples, "finqa/train.json"),
    "tatqa": (tatqa.examples, "tatqa/tatqa_dataset_train.json"),
    "hitab": (hitab.examples, "hitab/train_samples.jsonl"),
    "multihiertt": (multihiertt.examples, "multihiertt/train.json"),
    "convfinqa": (convfinqa.examples, "convfinqa/train.json"),
}
_DOCUMENTS = "multihiertt/train_documents.json"


class Corpus:
    def __init__(
        self, sources: Mapping[str, Examples], shares: Mapping[str, int], seed: int
    ) -> None:
        self.sources = sources
        self._shares = {name: shares[name] for name in sources if sources[name].kept}
        if not self._shares:
            raise TrainingError("There is no example to train on. Check --data and --examples.")
        self._seed = seed
        self._order = lru_cache(maxsize=32)(self._shuffled)

    def draw(self, round: int, size: int) -> list[tuple[str, Example, bool]]:
        """About `size` examples, each with its source and whether this is its first turn.

        A pure function of the round, so a resumed run goes on exactly where it stopped.
        """
        drawn = []
        for name, share in self._shares.items():
            kept = self.sources[name].kept
            quota = max(1, size * share // sum(self._shares.values()))
            for position in range(round * quota, (round + 1) * quota):
                epoch, index = divmod(position, len(kept))
                drawn.append((name, self._order(name, epoch)[index], epoch == 0))
        return drawn

    def _shuffled(self, name: str, epoch: int) -> Sequence[Example]:
        kept = self.sources[name].kept
        return Random(f"{self._seed} {name} {epoch}").sample(kept, len(kept))


def load(recipe: Recipe, report: Callable[[str], None]) -> Corpus:
    sources = {}
    for name, examples in _sources(recipe):
        sources[name] = examples
        report(f"{name}: {len(examples.kept):,} examples, {examples.dropped.total():,} dropped")
    return Corpus(sources, recipe.shares, recipe.seed)


def _sources(recipe: Recipe) -> Iterator[tuple[str, Examples]]:
    wanted = {name for name, share in recipe.shares.items() if share}
    if recipe.saved and "saved" in wanted:
        own = Examples("saved")
        for part in map(saved.examples, recipe.saved):
            own.kept += part.kept
            own.dropped += part.dropped
        yield "saved", own
    if not recipe.data:
        return
    files = {name: recipe.data / file for name, (_, file) in TRAIN_FILES.items()}
    if not any(file.is_file() for file in files.values()):
        raise TrainingError(
            f"{recipe.data} holds no training set, such as finqa/train.json. See docs/datasets.md."
        )
    documents: list[Document] = []
    for name, file in files.items():
        if name in wanted and file.is_file():
            examples = TRAIN_FILES[name][0](file)
            if name in ("finqa", "tatqa", "hitab"):  # the others repeat these sets' pages
                documents += dict.fromkeys(example.document for example in examples.kept)
            yield name, examples
    if "synthetic" in wanted and recipe.synthetic:
        documents += _long_documents(recipe.data / _DOCUMENTS)
        yield "synthetic", synthetic.examples(documents, recipe.synthetic, recipe.seed)


def _long_documents(file: Path) -> list[Document]:
    return list(multihiertt.documents(file).values()) if file.is_file() else []
