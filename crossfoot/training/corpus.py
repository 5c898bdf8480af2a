"""The examples of a run, and the seeded order in which it draws them."""

import re
import zlib
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import islice
from pathlib import Path
from random import Random

import crossfoot
from crossfoot.datasets import (
    authored,
    convfinqa,
    finqa,
    hitab,
    multihiertt,
    saved,
    synthetic,
    tatqa,
    taught,
    wtq,
)
from crossfoot.datasets.example import Example, Examples, Labelled
from crossfoot.datasets.labelling import labelled
from crossfoot.datasets.synthetic import queries
from crossfoot.datasets.synthetic.sheets import invented_sheet
from crossfoot.document.model import Document
from crossfoot.errors import CrossfootError
from crossfoot.training.recipe import Recipe, TrainingError
from crossfoot.training.tagger import filer_number
from crossfoot.training.tagger import is_set_aside as filer_is_set_aside

TRAIN_FILES = {
    "finqa": (finqa.examples, "finqa/train.json"),
    "tatqa": (tatqa.examples, "tatqa/tatqa_dataset_train.json"),
    "hitab": (hitab.examples, "hitab/train_samples.jsonl"),
    "multihiertt": (multihiertt.examples, "multihiertt/train.json"),
    "convfinqa": (convfinqa.examples, "convfinqa/train.json"),
}
TABLE_FILES = {
    "hitab": (hitab.documents, "hitab/train_samples.jsonl"),
    "multihiertt": (multihiertt.documents, "multihiertt/train_documents.json"),
}
AUTHORED = ("authored-filings", "authored-pages", "authored-tables")
AUTHORED_SHARE = 0.3
"""Of the frame's examples."""
OWN = ("saved", "likes")
EACH = 50
"""Questions for each filing."""
WRITTEN_SHARE = 0.1
LENDERS = 60
"""How many filings lend their labels to make-believe questions."""


class Corpus:
    def __init__(
        self,
        sources: Mapping[str, Examples],
        shares: Mapping[str, int],
        seed: int,
        aside: Mapping[str, Sequence[Example]] | None = None,
    ) -> None:
        self.sources, self.aside = sources, aside or {}
        self._shares = {name: shares[name] for name in sources if sources[name].kept}
        if not self._shares:
            raise TrainingError("There is no example to train on. Check --data and --examples.")
        self._seed = seed
        self._order = lru_cache(maxsize=32)(self._shuffled)

    @property
    def corrections(self) -> Sequence[Example]:
        """The user's own examples, and their likes."""
        return [each for name in OWN if name in self.sources for each in self.sources[name].kept]

    @property
    def authored(self) -> Sequence[Example]:
        return [e for name in AUTHORED if name in self.sources for e in self.sources[name].kept]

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
    sources, aside = {}, {}
    for name, examples in _sources(recipe):
        # A filing that is set aside is asked other questions, in wordings that are set aside too.
        if name in TRAIN_FILES or name in AUTHORED[1:]:
            aside[name] = [each for each in examples.kept if is_set_aside(each.document)]
            examples.kept = [each for each in examples.kept if not is_set_aside(each.document)]
        sources[name] = examples
        report(f"{name}: {len(examples.kept):,} examples, {examples.dropped.total():,} dropped")
    return Corpus(sources, recipe.shares, recipe.seed, aside)


def is_set_aside(page: Document) -> bool:
    """One page in eight is never trained on, so that the judge can be fitted on it."""
    digits = "".join(cell.raw for table in page.tables[:1] for cell in table.cells if cell.value)
    return zlib.crc32(re.sub(r"\D", "", digits).encode()) % 8 == 0


def frame_questions(corpus: Corpus, recipe: Recipe) -> list[Labelled]:
    """Make-believe questions, which know every role, and people's own, which show only some."""
    random = Random(recipe.seed)
    written = [e for name, s in corpus.sources.items() if name in TRAIN_FILES for e in s.kept]
    count = min(len(written), int(recipe.frame_examples * WRITTEN_SHARE))
    questions = list(map(labelled, random.sample(written, count)))
    count = int(recipe.frame_examples * AUTHORED_SHARE)
    questions += authored.framed(corpus.authored, count, random)
    if own := list(map(taught.framed, corpus.corrections)):
        questions += own * max(recipe.frame_examples // (4 * len(own)), 1)
    reports = list(dict.fromkeys(e.document for s in corpus.sources.values() for e in s.kept))
    reports.sort(key=lambda report: not report.tags)
    lenders = reports[:LENDERS] + random.sample(reports, min(len(reports), 4 * LENDERS))
    questions += synthetic.imagined(
        lenders, max(recipe.frame_examples - len(questions), 0), recipe.seed
    )
    random.shuffle(questions)
    return questions


def judge_questions(corpus: Corpus, recipe: Recipe) -> Iterator[tuple[str, list[Example]]]:
    """Authored and generated ones on whole filings, and as many on the public sets' pages."""
    random, share = Random(recipe.seed), recipe.judge_examples // 6
    yield from filing_questions(recipe, share, random)
    yield AUTHORED[2], list(corpus.aside.get(AUTHORED[2], ()))[:share]
    written = [each for name in TRAIN_FILES for each in corpus.aside.get(name, ())]
    yield "written", random.sample(written, min(len(written), 2 * share))
    pages = _pages([each.document for each in written], share // 4, random)
    yield "pages", synthetic.examples("pages", pages, 3, recipe.seed, held_out=True).kept
    yield from record_questions(recipe)


def filing_questions(
    recipe: Recipe, count: int, random: Random
) -> Iterator[tuple[str, list[Example]]]:
    """On the filings that are set aside: `count` generated ones, and up to twice that authored."""
    if filings := list(filter(None, map(_read, _filings(recipe, aside=True)))):
        yield AUTHORED[0], _authored(AUTHORED[0], "filings", filings, random).kept[: 2 * count]
        each = -(-count // len(filings))
        yield "filings", synthetic.examples("", filings, each, recipe.seed, held_out=True).kept


def record_questions(recipe: Recipe) -> Iterator[tuple[str, list[Example]]]:
    """Besides those: generated ones about invented records, and people's about real ones."""
    count = recipe.judge_examples // 4
    yield "records", queries.examples("records", count, recipe.seed, held_out=True).kept
    if recipe.data and (path := recipe.data / "wtq/data/training.tsv").is_file():
        yield "wtq", list(islice(wtq.questions(path, measured=False), count))


def _sources(recipe: Recipe) -> Iterator[tuple[str, Examples]]:
    wanted, random = {name for name, share in recipe.shares.items() if share}, Random(recipe.seed)
    if recipe.saved and "saved" in wanted:
        own = Examples("saved")
        for part in map(saved.examples, recipe.saved):
            own.extend(part)
        yield "saved", own
        if "likes" in wanted:
            yield "likes", Examples("likes", [e for each in own.kept for e in taught.likes(each)])
    if "filings" in wanted and (paths := _filings(recipe, aside=False)[: recipe.synthetic // EACH]):
        yield (
            "filings",
            synthetic.examples("filings", filter(None, map(_read, paths)), EACH, recipe.seed),
        )
    if AUTHORED[0] in wanted:
        named = set(authored.reports("filings"))
        read = (_read(path) for path in _filings(recipe, aside=False) if path.name in named)
        yield AUTHORED[0], _authored(AUTHORED[0], "filings", filter(None, read), random)
    if not recipe.data:
        if recipe.start and recipe.saved and "synthetic" in wanted and recipe.synthetic:
            # Other questions keep the networks from forgetting while they learn the corrections.
            sheets = (_sheet(random) for _ in range(recipe.synthetic // 12))
            yield "synthetic", synthetic.examples("synthetic", sheets, 3, recipe.seed)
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
            documents += [each.document for each in examples.kept]
            yield name, examples
    if AUTHORED[1] in wanted:
        yield AUTHORED[1], _authored(AUTHORED[1], "finqa", dict.fromkeys(documents), random)
    if AUTHORED[2] in wanted:
        tables = Examples(AUTHORED[2])
        for source, (read_all, name) in TABLE_FILES.items():
            found = read_all(recipe.data / name).values() if (recipe.data / name).is_file() else ()
            tables.extend(_authored(source, source, found, random))
        yield AUTHORED[2], tables
    if "synthetic" in wanted and recipe.synthetic:
        pages = _pages(
            [d for d in documents if not is_set_aside(d)], recipe.synthetic // 12, random
        )
        yield "synthetic", synthetic.examples("synthetic", pages, 3, recipe.seed)


def _authored(name: str, source: str, documents: Iterable[Document], random: Random) -> Examples:
    found = Examples(name)
    for document in documents:
        found.extend(authored.examples(source, document, random))
    return found


def _pages(documents: Sequence[Document], count: int, random: Random) -> Iterator[Document]:
    """Small reports: the sets' own pages, and for every third one a made-up spreadsheet."""
    pages = list(dict.fromkeys(documents))
    for number in range(count if pages else 0):
        yield random.choice(pages) if number % 3 else _sheet(random)


def _sheet(random: Random) -> Document:
    return invented_sheet(random.randint(2015, 2030), random)


def _filings(recipe: Recipe, *, aside: bool) -> list[Path]:
    """In a seeded order, but with those named as quarterly reports first, since they are few."""
    paths = sorted(recipe.filings.glob("*.*htm*")) if recipe.filings else []
    filers = {path: filer_number(path) for path in paths if path.is_file()}
    own = [
        p for p, n in filers.items() if n not in recipe.leave_out and filer_is_set_aside(n) == aside
    ]
    Random(recipe.seed).shuffle(own)
    return sorted(own, key=lambda path: "10-Q" not in path.name)


def _read(path: Path) -> Document | None:
    try:
        document = crossfoot.read(path)
    except CrossfootError:
        return None
    return document if document.tags else None
