"""Reading the file that a command names."""

import argparse
import os
from collections.abc import Sequence
from pathlib import Path

from crossfoot.cli.progress import progress_bar
from crossfoot.document.model import Document
from crossfoot.readers import read

_LONG_FILE_BYTES = 100_000


def read_file(path: Path, args: argparse.Namespace) -> Document:
    is_long = os.path.isfile(path) and os.path.getsize(path) > _LONG_FILE_BYTES
    with progress_bar(f"Reading {path.name}", wanted=is_long) as progress:
        return read(path, encoding=args.encoding, decimal=args.decimal, progress=progress)


def read_files(paths: Sequence[Path], args: argparse.Namespace) -> Document:
    if len(paths) == 1:
        return read_file(paths[0], args)
    with progress_bar(f"Reading {len(paths)} files") as progress:
        return read(paths, encoding=args.encoding, decimal=args.decimal, progress=progress)
