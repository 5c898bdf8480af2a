"""Questions that look like the others, about a period, a line or a cell that is not there."""

import itertools
from collections.abc import Sequence

from crossfoot.datasets.synthetic import across_lines, labels, over_time
from crossfoot.datasets.synthetic.asker import Asker, Draft, require
from crossfoot.datasets.synthetic.lines import Line, duration
from crossfoot.datasets.synthetic.page import Page, same_time, synonyms
from crossfoot.datasets.synthetic.times import Clock, years_later
from crossfoot.document.model import Period


def _lacks(page: Page, line: Line, period: Period) -> bool:
    """Whether no like line has the period, and no sentence with a figure speaks of both."""
    said = labels.key(line.head)
    like = [*page.meaning(line.head), *(o for o in page.every_line if said <= labels.key(o.head))]
    if any(f.period and same_time(period, f.period) for other in like for f in other.facts):
        return False
    cue = str(period.year) if duration(period) == 12 else "quarter"
    sentences = (s.text for s in page.source.document.sentences if s.figures and cue in s.text)
    return not any(len(said & labels.words(text)) * 2 >= len(said) for text in sentences)


def _about(asker: Asker, line: Line, period: Period) -> Draft:
    """A look-up of the period, or a change that needs it."""
    require(_lacks(asker.page, line, period), "the period is there after all")
    x, clock = asker.name(line, line.facts), asker.clock(line)
    alike = [p for p in over_time.periods_of(line.facts) if duration(p) == duration(period)]
    if asker.rng.random() < 0.65 or not alike or line.percent:
        preposition, name = clock.when(period)
        frames = "spent" if line.outflow and asker.rng.random() < 0.4 else "lookup"
        return asker.ask(frames, None, x=x, when=f"{preposition} {name}", p=name)
    near = min(alike, key=lambda other: abs(other.year - period.year))
    require(near.year != period.year, "the period is there after all")
    old, new = sorted((near, period), key=lambda each: each.year)
    a, b = clock.names([old, new])
    words = {"rise": "grow", "increase": "increase", "span": clock.span(old, new), "a": a, "b": b}
    return asker.ask(asker.choose("[growth|growth|change]"), None, x=x, **words)


def missing_year(asker: Asker) -> Draft:
    line = asker.series()
    dates = over_time.periods_of(asker.run(line))
    away = asker.rng.choice((1, 1, 1, 2, 2, 3, 5))
    earlier = asker.rng.random() < 0.55
    return _about(
        asker, line, years_later(dates[0], -away) if earlier else years_later(dates[-1], away)
    )


def missing_quarter(asker: Asker) -> Draft:
    """A quarter of an annual report; of a quarterly one, a later quarter or the whole year."""
    line = asker.series(lambda line: line.table and line.amount)
    period, year_end = asker.fact(line).period, asker.page.source.year_end
    assert period
    if year_end:
        require(period.end and duration(period) < 12, "a balance")
        assert period.end
        quarter = (period.end.month - year_end - 1) % 12 // 3 + 1
        year = period.year + (period.end.month > year_end)
        wanted = asker.rng.choice((Period(year, None, 3, quarter % 4 + 1), Period(year, None, 12)))
        require(quarter < 4, "the year is over")
    else:
        tables = asker.page.source.document.tables
        headers = (name for table in tables for column in table.columns for name in column.path)
        require(not any("quarter" in name.lower() for name in headers), "a quarterly table")
        require(not (period.end and not period.months), "a balance")
        wanted = Period(period.year, None, 3, asker.rng.randint(1, 4))
    require(_lacks(asker.page, line, wanted), "the period is there after all")
    clock = Clock(asker.rng, None, asker.terse, [], current=False)
    preposition, name = clock.when(wanted)
    if wanted.months == 12:
        name = asker.choose(f"[full-year|the full year|the whole of fiscal] {wanted.year}")
    x = asker.name(line, line.facts)
    return asker.ask("lookup", None, x=x, when=f"{preposition} {name}", p=name)


def empty_cell(asker: Asker) -> Draft:
    gaps = [
        (line, fact.period)
        for lines in asker.page.by_table.values()
        for before, line in itertools.pairwise(lines)
        if line.across == before.across and len(before.facts) == len(line.facts) + 1
        for fact in before.facts
        if fact.period and line.facts[0].period and not line.at(fact.period)
    ]
    require(gaps, "no empty cell")
    return _about(asker, *asker.rng.choice(gaps))


def absent(page: Page, label: str) -> bool:
    """Whether no header and no sentence says this, in these words or in a synonym's."""
    names = [labels.key(name) for name in (label, *synonyms(label))]
    document = page.source.document
    for table in page.by_table:
        around = labels.key(f"{table.title} {table.corner} {table.lead}")
        columns = around.union(*(labels.key(name) for c in table.columns for name in c.path))
        for row in table.rows:
            own = frozenset().union(*map(labels.key, row.path))
            if any(name <= own | columns or len(name & own) * 3 >= len(name) * 2 for name in names):
                return False
    texts = [sentence.text.lower() for sentence in document.sentences if sentence.figures]
    return not any(all(word in text for word in name) for name in names for text in texts)


def missing_line(asker: Asker, elsewhere: Sequence[str]) -> Draft:
    require(elsewhere, "no label from another document")
    label = asker.rng.choice(elsewhere)
    require(absent(asker.page, label), "the line is there after all")
    asker.impostor = label
    kinds = [over_time.lookup] * 8 + [over_time.growth, over_time.change] * 2
    kinds += [across_lines.margin, across_lines.total, over_time.average_over_time]
    draft = asker.rng.choice(kinds)(asker)
    require(not asker.impostor, "the absent line went unnamed")
    return Draft(draft.question, None)
