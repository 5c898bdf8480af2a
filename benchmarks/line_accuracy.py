"""How often the best line for a concept is right, in filings read with their tags ignored.

    python benchmarks/line_accuracy.py FOLDER [--pdf FOLDER] [--tagger FILE] [--misses]

A case is a concept that a filing tags, company-wide, in a table. The best line is right if it
prints the latest figure so tagged, be it rounded. No credit is given for a near-synonym: where a
filing tags both, each must be found. With --pdf, only the filings that have a PDF of the same name
there are measured, once from the HTML and once from the PDF.
"""

import argparse
import json
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import crossfoot
from crossfoot.document.model import Cell, Document, Tag
from crossfoot.facts.build import understand
from crossfoot.facts.model import TableKind
from crossfoot.facts.tagged import kinds_of, meaning_of
from crossfoot.facts.tagger import SHIPPED, Tagger, load_tagger


def latest_tags(filing: Document) -> dict[str, list[Tag]]:
    found = defaultdict(list)
    for spot, tags in filing.tags.items():
        for tag in tags:
            if spot[0] and tag.value and not tag.dimensions:
                found[tag.concept].append(tag)
    ends = {concept: max(tag.end for tag in tags) for concept, tags in found.items()}
    return {name: [tag for tag in tags if tag.end == ends[name]] for name, tags in found.items()}


def prints(cell: Cell, tag: Tag) -> bool:
    if not cell.value:
        return False
    amount, tagged = abs(cell.value * (cell.scale or 1)), abs(tag.value * tag.scale)
    rounded = (cell.scale or 1) > tag.scale and abs(amount / tagged - 1) < 0.005
    return abs(cell.value) == abs(tag.value) or amount == tagged or rounded


def line_scores(
    filing: Document, plain: Document, tagger: Tagger, misses: bool
) -> Iterator[tuple[str, bool]]:
    concepts, facts = tagger.concepts, plain.facts
    homed = [name for name in concepts.known if name in concepts.homes]
    statement = [name for name in homed if TableKind(concepts.homes[name]).is_statement][:35]
    for concept, tags in latest_tags(filing).items():
        if concept not in statement and concept not in homed[:200]:
            continue
        line, chance = next(iter(facts.lines_for(concept)), (None, 0.0))
        cells = line.cells if line else ()
        hit = next(((cell, tag) for cell in cells for tag in tags if prints(cell, tag)), None)
        if concept in homed[:200]:
            yield "200 concepts", bool(hit)
        if concept in statement:
            yield "35 statement concepts", bool(hit)
            if chance >= 0.9:
                yield "of those, at 90% or more", bool(hit)
            if hit:
                natural = facts.meaning(hit[0]).sign * (hit[0].value or 0)
                yield "their natural sign", natural * hit[1].value > 0
            elif misses:
                printed = [cell.raw for cell in cells]
                print(plain.name, concept, float(tags[0].value), f"{chance:.2f}", line, printed)


def cell_scores(filing: Document, plain: Document) -> Iterator[tuple[str, bool]]:
    """Only for the HTML, where each figure has the same spot with and without its tags."""
    facts = plain.facts
    for number, kind in kinds_of(filing).items():
        if kind.is_statement:
            yield "a statement's kind", facts.kind(number).kind is kind
    places = [(cell, None, cell.spot) for table in plain.tables for cell in table.cells]
    places += [(f, s, s.spot(f)) for s in plain.sentences for f in s.figures]
    for item, sentence, spot in places:
        if item.value and spot in filing.tags:
            true, guess = meaning_of(item, filing.tags[spot]), facts.meaning(item, sentence)
            where = "prose" if sentence else "cells"
            yield f"{where}: company-wide", (guess.company_wide > 0.5) == true.company_wide
            yield f"{where}: balance or flow", (guess.balance > 0.5) == true.balance
            yield f"{where}: quantity", guess.quantity is true.quantity
            if guess.concept and guess.probability >= 0.8:
                yield f"{where}: concept, at 80% or more", facts.chance(true, guess.concept) > 0


def untagged(document: Document, tagger: Tagger) -> Document:
    return understand(replace(document.facts.analysis.document, tags={}, filer=None), "", tagger)


def summary(counts: Counter[tuple[str, bool]]) -> dict[str, str]:
    totals = {name: counts[name, True] + counts[name, False] for name, _ in sorted(counts)}
    return {name: f"{100 * counts[name, True] / n:.1f} of {n}" for name, n in totals.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--pdf", type=Path)
    parser.add_argument("--tagger", type=Path, default=SHIPPED)
    parser.add_argument("--misses", action="store_true")
    args = parser.parse_args()
    if not (tagger := load_tagger(args.tagger)):
        parser.error(f"there is no {args.tagger}")
    html: Counter[tuple[str, bool]] = Counter()
    printed: Counter[tuple[str, bool]] = Counter()
    for path in sorted(args.folder.glob("*.htm*")):
        pdf = args.pdf and args.pdf / f"{path.stem}.pdf"
        if pdf and not pdf.is_file():
            continue
        filing = crossfoot.read(path)
        plain = untagged(filing, tagger)
        html.update(line_scores(filing, plain, tagger, args.misses))
        if pdf:
            plain = untagged(crossfoot.read(pdf), tagger)
            printed.update(line_scores(filing, plain, tagger, args.misses))
        else:
            html.update(cell_scores(filing, plain))
    print(
        json.dumps(
            {"html": summary(html), **({"pdf": summary(printed)} if printed else {})}, indent=1
        )
    )


if __name__ == "__main__":
    main()
