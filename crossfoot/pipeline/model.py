"""A model folder, loaded once and shared between threads."""

from dataclasses import dataclass
from functools import lru_cache
from os import PathLike
from pathlib import Path
from threading import Lock

from crossfoot.generator.writing import Generator
from crossfoot.modeling.folder import MANIFEST, SHIPPED, Graph, ModelFolder, default_threads
from crossfoot.pipeline.confidence import Calibration
from crossfoot.retriever.ranking import Retriever
from crossfoot.retriever.vectors import Vectors


@dataclass(frozen=True)
class Model:
    retriever: Retriever
    generator: Generator
    calibration: Calibration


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
    tokenizer = folder.tokenizer()
    encoder = Graph(folder.read("encoder.onnx"))
    headers, scorer, decoder = (
        Graph(folder.read(f"{name}.onnx"), threads=1) for name in ("headers", "scorer", "decoder")
    )
    return Model(
        Retriever(Vectors(tokenizer, headers, threads=default_threads()), scorer),
        Generator(tokenizer, encoder, decoder),
        Calibration(**folder.manifest["calibration"] or {}),
    )
