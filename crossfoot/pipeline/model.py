"""A model folder, loaded once and shared between threads."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from os import PathLike
from pathlib import Path
from threading import Lock
from typing import Any

from tokenizers import Tokenizer

from crossfoot.facts.concepts import TAGGER
from crossfoot.facts.tagger import Tagger, load_tagger
from crossfoot.generator.writing import Generator
from crossfoot.modeling.folder import MANIFEST, SHIPPED, ModelFolder
from crossfoot.modeling.graph import Graph
from crossfoot.modeling.threads import default_threads
from crossfoot.pipeline.judge import Judge
from crossfoot.question.frame import Frame
from crossfoot.question.glossary import Glossary, extended, load_glossary
from crossfoot.question.reading import Reader
from crossfoot.question.words import words
from crossfoot.retriever.headers import Headers
from crossfoot.retriever.ranking import Retriever
from crossfoot.retriever.vectors import Vectors


@dataclass(frozen=True)
class Model:
    reader: Reader
    retriever: Retriever
    generator: Generator
    judge: Judge
    first_judge: Judge | None
    """Of a brief hearing. Without one, every question is heard in full."""
    tagger: Tagger | None
    """None where it is the package's, with which a document is read anyway."""
    glossary: Glossary
    """The built-in one, with any names that the model was taught."""
    wordings: Sequence[Sequence[str]] = ()
    """Of the corrections, if its networks were tuned on those alone."""
    general: Path | None = None
    """The folder that they were tuned from."""

    def for_question(self, text: str) -> "Model":
        """A few corrections shift every answer a little, so they are kept to their like."""
        if self.wordings and not any(map({w.stem for w in words(text)}.issuperset, self.wordings)):
            return load_model(self.general)
        return self

    def read(self, text: str, glossary: Glossary) -> Frame:
        return replace(self.reader.read(text, glossary), taught=frozenset().union(*self.wordings))


_lock = Lock()


def load_model(folder: str | PathLike[str] | None = None) -> Model:
    path = SHIPPED if folder is None else Path(folder).expanduser().absolute()
    manifest = path / MANIFEST
    with _lock:
        return _load(path, manifest.stat().st_mtime_ns if manifest.is_file() else None)


@lru_cache(maxsize=2)
def _load(path: Path, written: int | None) -> Model:
    """`written` is part of the key, so that a folder trained anew is loaded anew."""
    folder = ModelFolder(path)
    tokenizer, knows = folder.tokenizer(), folder.knows
    encoder = Graph(folder.read("encoder.onnx"))
    headers, scorer, decoder = _headers(folder), _graph(folder, "scorer"), _graph(folder, "decoder")
    vectors = Vectors(tokenizer, headers, threads=default_threads())
    judge = folder.manifest.get("judge") or ModelFolder(SHIPPED).manifest["judge"]
    return Model(
        reader_of(folder, (tokenizer, headers)),
        Retriever(vectors, scorer, knows["retriever"]),
        Generator(tokenizer, encoder, decoder, knows["generator"]),
        Judge(**judge),
        Judge(**first) if (first := folder.manifest.get("first judge")) else None,
        None if path == SHIPPED else load_tagger(path / TAGGER),
        glossary_of(knows.get("glossary")),
        knows.get("wordings", ()),
        folder.general().path,
    )


def glossary_of(taught: Mapping[str, Any] | None) -> Glossary:
    return extended(load_glossary(), taught) if taught else load_glossary()


def reader_of(folder: ModelFolder, loaded: tuple[Tokenizer, Headers] | None = None) -> Reader:
    """The folder's own, which may share what is `loaded`; or if it has none, the package's."""
    owner = folder.having("frame.onnx")
    tokenizer, headers = (
        loaded if loaded and owner is folder else (owner.tokenizer(), _headers(owner))
    )
    return Reader(tokenizer, headers.word_vectors, _graph(owner, "frame"), owner.knows["frame"])


def _headers(folder: ModelFolder) -> Headers:
    return Headers(_graph(folder, "headers"))


def _graph(folder: ModelFolder, name: str) -> Graph:
    return Graph(folder.read(f"{name}.onnx"), threads=1)
