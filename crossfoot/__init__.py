"""Crossfoot answers numerical questions about reports, and shows its workings.

>>> import crossfoot
>>> crossfoot.execute("subtract(946, 811), divide(#0, 811)").display
'16.65%'
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from crossfoot.batch import ask_many as ask_many
    from crossfoot.batch import run_batch as run_batch
    from crossfoot.batch.checks import check_many as check_many
    from crossfoot.checking import check as check
    from crossfoot.checking.review import Review as Review
    from crossfoot.comparables import grid as grid
    from crossfoot.comparables.model import Grid as Grid
    from crossfoot.document.model import Document as Document
    from crossfoot.errors import CrossfootError as CrossfootError
    from crossfoot.pipeline.asking import answer as answer
    from crossfoot.pipeline.asking import ask as ask
    from crossfoot.pipeline.result import Answer as Answer
    from crossfoot.pipeline.result import execute as execute
    from crossfoot.readers import read as read

# Imported on first use, so that running a program never waits for onnxruntime.
_EXPORTS = {
    "Answer": "crossfoot.pipeline.result",
    "CrossfootError": "crossfoot.errors",
    "Document": "crossfoot.document.model",
    "Grid": "crossfoot.comparables.model",
    "Review": "crossfoot.checking.review",
    "answer": "crossfoot.pipeline.asking",
    "ask": "crossfoot.pipeline.asking",
    "ask_many": "crossfoot.batch",
    "check": "crossfoot.checking",
    "check_many": "crossfoot.batch.checks",
    "execute": "crossfoot.pipeline.result",
    "grid": "crossfoot.comparables",
    "read": "crossfoot.readers",
    "run_batch": "crossfoot.batch",
}
__all__ = sorted(_EXPORTS)


def __getattr__(name: str) -> Any:
    if name not in _EXPORTS:
        raise AttributeError(f"module 'crossfoot' has no attribute {name!r}")
    return getattr(import_module(_EXPORTS[name]), name)


def __dir__() -> list[str]:
    return __all__
