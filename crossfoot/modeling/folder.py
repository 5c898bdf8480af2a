"""A model folder: int8 ONNX graphs, a tokenizer, and a manifest that vouches for them."""

import hashlib
import json
import shutil
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from tokenizers import Tokenizer

from crossfoot.errors import CrossfootError

FORMAT = 2
_KNOWS_OF_FORMAT_1 = {
    "retriever": ["names", "layout", "periods and ranks"],
    "generator": {
        "features": [
            *("role", "match", "precision", "synonym", "retrieval", "table", "row", "column"),
            *("depth", "year", "duration", "date", "recency", "length", "digits", "sign", "unit"),
            *("scale", "threshold", "subtotal", "row_edge", "column_edge", "row_rank"),
            "column_rank",
        ],
        "operations": [],
        "steps": 8,
    },
}
"""From format 2 on, a manifest says for itself what its networks were trained on."""

SHIPPED = Path(__file__).parent.parent / "weights"
MANIFEST = "manifest.json"
TOKENIZER = "tokenizer.json"
GENERAL = "general"


class ModelError(CrossfootError):
    """A model folder is missing, damaged, or of a format that this release cannot run."""


class ModelFolder:
    def __init__(self, path: Path) -> None:
        self.path = path
        try:
            self.manifest: dict[str, Any] = json.loads((path / MANIFEST).read_bytes())
            version, self._checksums = self.manifest["format"], dict(self.manifest["checksums"])
        except OSError as error:
            raise ModelError(
                f"{path} is not a model folder: cannot read its {MANIFEST}. "
                "Give a folder that `crossfoot train` wrote."
            ) from error
        except (ValueError, KeyError, TypeError) as error:
            raise self._damaged(f"{MANIFEST} is not a model manifest") from error
        if version not in (1, FORMAT):
            raise ModelError(
                f"The model in {path} has format {version!r}, and this Crossfoot reads formats "
                f"1 to {FORMAT}. Upgrade Crossfoot, or train the model again."
            )
        if self.manifest.get("checksum") != _manifest_checksum(self.manifest):
            raise self._damaged(f"{MANIFEST} does not match its checksum")

    @property
    def knows(self) -> Mapping[str, Any]:
        """The features, operations and labels of each network."""
        return dict(self.manifest.get("knows", _KNOWS_OF_FORMAT_1))

    def having(self, name: str) -> "ModelFolder":
        """This folder, or the package's if this one has no such file."""
        return self if name in self._checksums or self.path == SHIPPED else ModelFolder(SHIPPED)

    def general(self) -> "ModelFolder":
        """This folder; or if it was tuned on corrections alone, the one that it was tuned from."""
        if "wordings" not in self.knows:
            return self
        return ModelFolder(self.path / GENERAL if self.knows.get(GENERAL) else SHIPPED)

    def copy_to(self, path: Path) -> None:
        path.mkdir(parents=True, exist_ok=True)
        for file in self.path.iterdir():
            if file.name in (MANIFEST, *self._checksums):
                shutil.copyfile(file, path / file.name)

    def read(self, name: str) -> bytes:
        try:
            content = (self.path / name).read_bytes()
        except OSError as error:
            raise self._damaged(f"cannot read {name}") from error
        if _checksum(content) != self._checksums.get(name):
            raise self._damaged(f"{name} does not match its checksum")
        return content

    def tokenizer(self) -> Tokenizer:
        return Tokenizer.from_buffer(self.read(TOKENIZER))

    def _damaged(self, cause: str) -> ModelError:
        return ModelError(
            f"The model in {self.path} is damaged: {cause}. "
            "Copy the whole folder again, or reinstall Crossfoot."
        )


def write_folder(path: Path, files: Mapping[str, bytes], facts: Mapping[str, Any]) -> None:
    """Write a model folder. `facts` go into the manifest: shapes, calibration, data, scores."""
    path.mkdir(parents=True, exist_ok=True)
    for name, content in files.items():
        (path / name).write_bytes(content)
    checksums = {name: _checksum(content) for name, content in files.items()}
    manifest = {**facts, "format": FORMAT, "checksums": checksums}
    manifest["checksum"] = _manifest_checksum(manifest)
    (path / MANIFEST).write_text(json.dumps(manifest, indent=0) + "\n", encoding="utf-8")


def _manifest_checksum(manifest: Mapping[str, Any]) -> str:
    """Covers the entries that change answers or loading; the rest is free to annotate."""
    vital = [manifest.get(key) for key in ("shapes", "calibration", "checksums")]
    vital += [manifest[key] for key in ("knows", "judge", "first judge") if key in manifest]
    return _checksum(json.dumps(vital, sort_keys=True).encode())


def _checksum(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
