"""Reading the file that a command names."""

import argparse
import os
from pathlib import Path

from crossfoot.cli.progress import progress_bar
from crossfoot.document.model import Document
from crossfoot.readers import read

_LONG_FILE_BYTES = 100_000


def read_file(path: Path, args: argparse.Namespace) -> Document:
    is_long = os.path.isfile(path) and os.path.getsize(path) > _LONG_FILE_BYTES
    with progress_bar(f"Reading {path.name}", wanted=is_long) as progress:
        return read(path, encoding=args.encoding, decimal=args.decimal, progress=progress)
