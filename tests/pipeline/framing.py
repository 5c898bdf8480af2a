"""Frames written by hand, so that what follows the frame is tested without its network."""

import re

from crossfoot.pipeline.company import for_report
from crossfoot.question.frame import frame_of
from crossfoot.question.glossary import load_glossary
from crossfoot.question.roles import Role, Span
from crossfoot.question.task import CHOICES, Task

ANNUAL = [
    ["($ millions)", "2024", "2023", "2022"],
    ["Net sales", "500", "400", "320"],
    ["Cost of sales", "(300)", "(260)", "(224)"],
    ["Research and development", "(60)", "(55)", "(45)"],
    ["Income from operations", "140", "85", "51"],
    ["Income before income taxes", "120", "75", "64"],
    ["Provision for income taxes", "30", "(5)", "16"],
    ["Net income", "90", "80", "48"],
]
INTERIM = [
    ["", *(f"{n} months ended June 30, {y}" for n in ("Three", "Six") for y in (2025, 2024))],
    ["Net sales", "130", "110", "250", "215"],
    ["Net income", "26", "11", "40", "43"],
]
REGIONS = [
    ["Sales by region", "2024", "2023", "2022"],
    ["North", "50", "40", "61"],
    ["South", "30", "29", "20"],
    ["East", "70", "65", "50"],
    ["West", "9", "3", "2"],
    ["Total sales", "159", "137", "133"],
]


def framed(document, text, *choices, glossary=None):
    """``{sales} in {period:2024}``: a span is a measure unless it names another role."""
    glossary, spans, plain = glossary or load_glossary(), [], ""
    for number, part in enumerate(re.split("[{}]", text)):
        name, _, words = part.rpartition(":") if number % 2 else ("asking", "", part)
        if words.strip():
            sense = glossary.concept(words)
            start = len(plain) + len(words) - len(words.lstrip())
            role = Role[name.upper() or "MEASURE"]
            spans.append(Span(role, words.strip(), start, {sense: 1.0} if sense else {}))
        plain += words
    given = {type(choice): choice for choice in choices}
    task = Task._make(given.get(kind, kind(0)) for kind in CHOICES)
    return for_report(frame_of(plain, spans, task, glossary), document)
