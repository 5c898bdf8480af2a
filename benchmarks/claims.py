"""How many claims `check --against` decides, and how many of those rightly.

    python benchmarks/claims.py FILING.html... [--untagged] [--own-prose] [--misses]

The claims are written from each filing's tags, and rounded as people round. Half are made false:
by another period's or another line's figure, by 5 to 40%, or by the other direction.

With `--own-prose` the memo is a passage cut out of the filing, and so nearly all true.
"""

import argparse
import json
import random
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import crossfoot
from crossfoot.document.model import Document, Sentence, Tag
from crossfoot.facts.build import understand, without_tags

CLAIMS = 8
NAMES = {
    "Revenues": "revenue",
    "RevenueFromContractWithCustomerExcludingAssessedTax": "revenue",
    "GrossProfit": "gross profit",
    "OperatingIncomeLoss": "operating income",
    "NetIncomeLoss": "net income",
    "ResearchAndDevelopmentExpense": "R&D expense",
    "SellingGeneralAndAdministrativeExpense": "SG&A",
    "IncomeTaxExpenseBenefit": "income tax expense",
    "NetCashProvidedByUsedInOperatingActivities": "operating cash flow",
    "PaymentsToAcquirePropertyPlantAndEquipment": "capital expenditure",
    "Assets": "total assets",
    "Liabilities": "total liabilities",
    "Goodwill": "goodwill",
    "InventoryNet": "inventory",
    "CashAndCashEquivalentsAtCarryingValue": "cash and cash equivalents",
    "AccountsPayableCurrent": "accounts payable",
}
LEVELS = ("{x} was {v} {p}.", "{p}, {x} came to {v}.", "The company reported {x} of {v} {p}.")
MOVES = ("{x} {verb} {v} {p}.", "{p}, {x} {verb} by {v} year over year.")
VERBS = {True: ("rose", "grew", "increased"), False: ("fell", "declined", "decreased")}
LENGTHS = {3: "three months", 6: "six months", 9: "nine months", 12: "year"}


def series_of(report: Document) -> dict[str, list[Tag]]:
    """Each measure's latest figure, then the one a year before it, if there is one."""
    found = defaultdict(dict)
    for tag in (tag for tags in report.tags.values() for tag in tags):
        if tag.concept in NAMES and not tag.dimensions and tag.unit == "USD":
            known = found[tag.concept].setdefault((tag.end, tag.months or 0), tag)
            if tag.scale < known.scale:
                found[tag.concept][tag.end, tag.months or 0] = tag
    series = {}
    for concept, tags in found.items():
        last = tags[max(tags)]
        before = (t for t in tags.values() if t.months == last.months)
        own = [last, *(t for t in before if 355 < (last.end - t.end).days < 375)][:2]
        if all(tag.value > 0 for tag in own) and last.months in (None, *LENGTHS):
            series.setdefault(NAMES[concept], own)
    return series


def amount(tag: Tag) -> float:
    return float(tag.value * tag.scale)


def money(dollars: float) -> str:
    for word, unit in (("billion", 1e9), ("million", 1e6)):
        if dollars >= unit:
            return f"${dollars / unit:.{int(dollars < 100 * unit)}f} {word}"
    return f"${dollars:,.0f}"


def claims_on(report: Document, rng: random.Random) -> Iterator[tuple[str, bool]]:
    series = series_of(report)
    for number in range(CLAIMS if series else 0):
        name, is_true = rng.choice(sorted(series)), bool(number % 2)
        new, *old = series[name]
        day = f"{new.end:%B} {new.end.day}, {new.end.year}"
        period = f"in the {LENGTHS[new.months]} ended {day}" if new.months else f"at {day}"
        factor = 1 + rng.choice((1, -1)) * rng.uniform(0.05, 0.4)
        growth = amount(new) / amount(old[0]) - 1 if old else 0
        if abs(growth) > 0.02 and new.months and rng.random() < 0.6:
            is_turned = not is_true and rng.random() < 0.4
            verb = rng.choice(VERBS[(growth > 0) != is_turned])
            size = abs(growth) if is_true or is_turned else abs(growth) * max(factor, 1) + 0.04
            figure = f"{size:.0%}" if rng.random() < 0.7 else money(size * amount(old[0]))
            text = rng.choice(MOVES).format(x=name, verb=verb, v=figure, p=period)
        else:
            others = [amount(tags[0]) for tags in series.values()]
            wrong = (amount(new) * factor, rng.choice(others), *map(amount, old))
            wrong = [each for each in wrong if money(each) != money(amount(new))] or [
                2 * amount(new)
            ]
            figure = money(amount(new) if is_true else rng.choice(wrong))
            text = rng.choice(LEVELS).format(x=name, v=figure, p=period)
        yield text[0].upper() + text[1:], is_true


def parted(report: Document) -> tuple[Document, Document]:
    """Sixty sentences from among those that compare figures, and the untagged rest."""
    sentences = report.sentences
    several = (n for n, sentence in enumerate(sentences) if len(sentence.figures) > 1)
    comparing = [n for n in several if re.search("creased|compared to", sentences[n].text)]
    at = comparing[len(comparing) // 3] if comparing else 0
    taken = {sentence.number: sentence.text for sentence in sentences[max(at - 10, 0) : at + 50]}
    plain = report.facts.analysis.document
    rest = tuple(Sentence(s.number, "") if s.number in taken else s for s in plain.sentences)
    memo = crossfoot.read("\n\n".join(taken.values()).encode())
    return memo, understand(replace(plain, sentences=rest, tags={}, filer=None))


def own_prose(paths: list[Path], misses: bool) -> None:
    verdicts: Counter[str] = Counter()
    for path in paths:
        memo, rest = parted(crossfoot.read(path))
        for claim in crossfoot.check(memo, against=rest).claims:
            verdicts[claim.verdict] += 1
            if misses and claim.verdict == "differs":
                figure, given = claim.figure, claim.answer
                print(path.name, claim.sentence, "\n  ", figure, given.question, given.display)
    print(json.dumps(verdicts))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("filings", type=Path, nargs="+")
    parser.add_argument("--untagged", action="store_true", help="check without the filers' tags")
    parser.add_argument("--misses", action="store_true", help="print what is not rightly decided")
    parser.add_argument("--own-prose", action="store_true", help="check the filers' own sentences")
    args = parser.parse_args()
    if args.own_prose:
        return own_prose(args.filings, args.misses)
    counts: Counter[str] = Counter()
    for path in args.filings:
        tagged = crossfoot.read(path)
        report = without_tags(tagged) if args.untagged else tagged
        for text, is_true in claims_on(tagged, random.Random(path.name)):
            (claim,) = crossfoot.check(crossfoot.read(text.encode()), against=report).claims
            is_right = claim.verdict == ("agrees" if is_true else "differs")
            counts.update(claims=1, decided=claim.verdict != "unknown", right=is_right)
            if args.misses and not is_right:
                print(path.name, is_true, claim.verdict, text, repr(claim.answer))
    decided, right = counts["decided"] / counts["claims"], counts["right"] / counts["decided"]
    shares = {"decided": round(100 * decided, 1), "right": round(100 * right, 1)}
    print(json.dumps({"claims": counts["claims"], **shares}))


if __name__ == "__main__":
    main()
