"""A long PDF's pages, shared out among processes, since pdfium cannot use threads.

Each helper is this module run as a program. It is piped the file, so nothing is written to disk.
"""

import json
import os
import subprocess
import sys
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise

from crossfoot.modeling.threads import default_threads
from crossfoot.readers import pdf_words
from crossfoot.readers.layout.lines import Rule, Word
from crossfoot.readers.pdf_words import Layer, Page

FEWEST_PAGES = 40
"""For each process. Fewer take less time than starting one."""


def pages(data: bytes, count: int) -> Iterator[Page]:
    processes = max(min(default_threads(), count // FEWEST_PAGES), 1)
    edges = (count * number // processes for number in range(processes + 1))
    own, *shares = (range(start, stop) for start, stop in pairwise(edges))
    with ThreadPoolExecutor() as pool:
        helpers = [pool.submit(_by_a_helper, data, share) for share in shares]
        yield from pdf_words.pages(data, own)
        for share, helper in zip(shares, helpers, strict=True):
            # Read here, a damaged page raises the error that names it.
            yield from helper.result() or pdf_words.pages(data, share)


def _by_a_helper(data: bytes, share: range) -> list[Page] | None:
    if getattr(sys, "frozen", False):  # its executable is the application, and not Python
        return None
    path = os.pathsep.join(filter(None, sys.path))
    try:
        output = subprocess.check_output(
            [sys.executable, "-P", "-m", __name__, str(share.start), str(share.stop)],
            input=data,
            stderr=subprocess.DEVNULL,
            env=os.environ | {"PYTHONPATH": path},
        )
        read = json.loads(output)
    except (OSError, ValueError, subprocess.CalledProcessError):
        return None
    return [
        Page([Layer([*map(Word._make, w)], [*map(Rule._make, r)], s) for w, r, s in layers], drawn)
        for layers, drawn in read
    ]


if __name__ == "__main__":
    wanted = range(*map(int, sys.argv[1:]))
    sys.stdout.write(json.dumps(list(pdf_words.pages(sys.stdin.buffer.read(), wanted))))
