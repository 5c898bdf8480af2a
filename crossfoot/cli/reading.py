"""Reading the file that a command names."""

import argparse
from pathlib import Path

from crossfoot.document.model import Document
from crossfoot.readers import read


def read_file(path: Path, args: argparse.Namespace) -> Document:
    return read(path, encoding=args.encoding, decimal=args.decimal)
