"""The tagger: a small network, learned from filings' tags, that says what untagged figures are.

Hashes are looked up as vectors, pooled into texts and groups, and set side by side, slot by slot.
One hidden layer for lines and one for prose feed the same outputs. It needs only numpy.
"""

import json
import zlib
from collections.abc import Container, Iterator, Mapping, Sequence
from dataclasses import asdict
from functools import lru_cache
from io import BytesIO
from itertools import chain, groupby
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile

import numpy as np
from numpy.typing import NDArray

from crossfoot.document.model import Figure, Sentence
from crossfoot.errors import CrossfootError
from crossfoot.facts import features
from crossfoot.facts.concepts import TAGGER, Concepts
from crossfoot.facts.features import Features
from crossfoot.facts.model import UNKNOWN, Kind, Line, Meaning, Quantity, TableKind
from crossfoot.facts.signs import with_named_sign
from crossfoot.modeling.products import product

SHIPPED = Path(__file__).parent.parent / "weights" / TAGGER

KINDS = slice(0, len(TableKind))
QUANTITIES = slice(KINDS.stop, KINDS.stop + len(Quantity))
WIDE, BALANCE, FLIPPED, FORECAST, PRIMARY, OTHER = range(QUANTITIES.stop, QUANTITIES.stop + 6)
"""The outputs. From `OTHER`, which is any concept that it does not know, they are concepts."""

FAINT = 0.002
"""A probability below this is not kept."""
NAMED = 0.3
"""Below this, no concept is named."""
_BATCH = 128

Floats = NDArray[np.float32]


class Tagger:
    def __init__(self, arrays: Mapping[str, NDArray[Any]]) -> None:
        self._arrays = {
            name: array.astype(np.float32) if array.dtype == np.float16 else array
            for name, array in arrays.items()
        }
        for layer in ("lines", "figures", "out"):  # as `product` wants them
            self._arrays[f"{layer}.weight"] = self._arrays[f"{layer}.weight"].astype(np.float64)
        self.concepts = Concepts(**json.loads(self._arrays["concepts"].tobytes()))
        if len(self._arrays["out.bias"]) != OTHER + 1 + len(self.concepts.known):
            raise ValueError("it has other outputs")

    def tag_lines(
        self, lines: Sequence[Line], known: Container[int] = ()
    ) -> tuple[list[Meaning], dict[int, Kind]]:
        """The meaning of each line, and the kind of each table that has any, by its number.

        The tables numbered in `known` are only looked at as the others' surroundings.
        """
        guesses: list[Meaning] = []
        votes: list[Floats] = []
        for outputs in self._outputs(features.of_lines(lines, known), "lines"):
            guesses += self._meanings(outputs)
            votes.extend(outputs[:, KINDS].copy())
        start = 0
        meanings: list[Meaning] = []
        chances: dict[int, Floats] = {}
        for number, own in groupby(line.table.number for line in lines):
            said = [UNKNOWN for _ in own]
            if number not in known:
                span = slice(start, start := start + len(said))
                chances[number] = _softmax(np.mean(votes[span], 0))
                said = said if chances[number].argmax() == TableKind.NONE.order else guesses[span]
            meanings += said
        return list(map(with_named_sign, lines, meanings)), _kinds(chances)

    def tag_figures(self, figures: Sequence[tuple[Sentence, Figure]]) -> list[Meaning]:
        batches = self._outputs(features.of_figures(figures), "figures")
        return [each for outputs in batches for each in self._meanings(outputs, in_prose=True)]

    def _outputs(self, seen: Features, layer: str) -> Iterator[Floats]:
        """[items, outputs], a batch at a time, since they take 4 KB for each item."""
        arrays = self._arrays
        hashes = np.fromiter(chain.from_iterable(seen.texts), np.uint32)
        hashes, words = np.unique(hashes, return_inverse=True)
        rows = np.searchsorted(arrays["hashes"][:-1], hashes)
        known = arrays["hashes"][rows] == hashes
        # All the words that it does not know share one vector, of zeros.
        vectors = np.zeros((known.sum() + 1, arrays["vectors"].shape[1]), np.float32)
        np.multiply(arrays["vectors"][rows[known]], arrays["steps"][rows[known], None], vectors[1:])
        texts = _pooled(vectors, (np.cumsum(known) * known)[words], seen.texts)
        members = np.fromiter(chain.from_iterable(seen.groups), np.int64)
        groups = _pooled(texts, members, seen.groups)
        for start in range(0, len(seen.items), _BATCH):
            items = np.array(seen.items[start : start + _BATCH])
            inputs = groups[items].reshape(len(items), -1)
            yield self._dense(np.maximum(self._dense(inputs, layer), 0), "out")

    def _dense(self, inputs: Floats, layer: str) -> Floats:
        return product(inputs, self._arrays[f"{layer}.weight"].T) + self._arrays[f"{layer}.bias"]

    def _meanings(self, outputs: Floats, *, in_prose: bool = False) -> list[Meaning]:
        chances = _softmax(outputs[:, OTHER:])[:, 1:]
        found: list[dict[str, float]] = [{} for _ in outputs]
        rows, columns = np.nonzero(chances > FAINT)
        kept = zip(rows.tolist(), columns.tolist(), chances[rows, columns].tolist(), strict=True)
        for row, column, chance in kept:
            found[row][self.concepts.known[column]] = chance
        quantities, names = _softmax(outputs[:, QUANTITIES]), list(Quantity)
        flags = (0.5 + np.tanh(outputs[:, WIDE:OTHER] / 2) / 2).tolist()
        meanings = []
        for concepts, (wide, balance, flipped, forecast, primary), quantity, sure in zip(
            found, flags, quantities.argmax(1).tolist(), quantities.max(1).tolist(), strict=True
        ):
            best = max(concepts, key=concepts.__getitem__, default="")
            chance = self.concepts.chance(concepts, best)
            meanings.append(
                Meaning(
                    concept=best if chance >= NAMED else None,
                    probability=chance * (chance >= NAMED),
                    concepts=concepts,
                    company_wide=wide,
                    balance=balance,
                    quantity=names[quantity],
                    quantity_probability=sure,
                    sign=-1 if flipped > 0.5 else 1,
                    forecast=forecast * in_prose,
                    primary=primary * (not in_prose),
                )
            )
        return meanings


def _kinds(chances: dict[int, Floats]) -> dict[int, Kind]:
    """A discussion summarises statements. Where the statement is absent, it is the statement."""
    names, discussion = list(TableKind), TableKind.DISCUSSION.order
    kinds = {at: Kind(names[own.argmax()], float(own.max())) for at, own in chances.items()}
    present = {each.kind for each in kinds.values()}
    for number, own in chances.items():
        second = int(own.argsort()[-2])
        absent = names[second].is_statement and names[second] not in present
        if kinds[number].kind is TableKind.DISCUSSION and absent and own[second] > FAINT:
            kinds[number] = Kind(names[second], float(own[second] + own[discussion]))
    return kinds


def _pooled(vectors: Floats, members: NDArray[np.int64], bags: Sequence[Sequence[int]]) -> Floats:
    """Each bag's sum, over the root of its size. `members` are the bags' rows, end to end."""
    sizes = np.fromiter(map(len, bags), np.int64)
    starts = np.cumsum(sizes) - sizes
    pooled = np.zeros((len(bags), vectors.shape[1]), np.float32)
    # Bags of one size are summed at once, which is several times as fast as `reduceat`.
    for size in set(sizes.tolist()) - {0}:
        (chosen,) = np.nonzero(sizes == size)
        rows = members[starts[chosen] + np.arange(size)[:, None]]
        pooled[chosen] = vectors.take(rows, 0).sum(0) / size**0.5
    return pooled


def _softmax(logits: Floats) -> Floats:
    chances: Floats = logits - logits.max(-1, keepdims=True)
    # Far lower, powers are denormal numbers, on which arithmetic is a hundred times as slow.
    np.exp(np.maximum(chances, -40, out=chances), out=chances)
    chances /= chances.sum(-1, keepdims=True)
    return chances


def packed(arrays: Mapping[str, Any], concepts: Concepts) -> bytes:
    file = BytesIO()
    text = np.frombuffer(json.dumps(asdict(concepts)).encode(), np.uint8)
    with ZipFile(file, "w") as archive:
        for name, array in {"concepts": text, **arrays}.items():
            # The word vectors hardly shrink, and would be slow to inflate.
            archive.compression = ZIP_STORED if name == "vectors" else ZIP_DEFLATED
            with archive.open(f"{name}.npy", "w") as member:
                np.save(member, array)
    return file.getvalue()


def load_tagger(path: Path = SHIPPED) -> Tagger | None:
    """None where there is no such file."""
    return _load(path, path.stat().st_mtime_ns) if path.is_file() else None


@lru_cache(maxsize=2)
def _load(path: Path, written: int) -> Tagger:
    """`written` is part of the key, so that a tagger trained anew is loaded anew."""
    try:
        with np.load(path, allow_pickle=False) as arrays:
            return Tagger(dict(arrays))
    except (OSError, zlib.error, EOFError, ValueError, KeyError, TypeError, BadZipFile) as error:
        raise CrossfootError(
            f"The tagger in {path} is damaged, or is of another release. "
            "Copy the whole folder again, train it again, or reinstall Crossfoot."
        ) from error
