"""Does a report add up and agree with itself, and does a memo agree with it?

    Document ─ footing, ratios, balance, ties, prose ─► Relations ─ causes ─► Findings
    Memo ─ clauses, claims ─► Assertions ─ verdicts ─► Claims

Each printed figure is an interval, and a relation fails only where no rounding explains it.
"""

from dataclasses import replace
from functools import reduce
from operator import add
from os import PathLike

from crossfoot.checking.balance import balances
from crossfoot.checking.causes import find_causes
from crossfoot.checking.coverage import coverage_of
from crossfoot.checking.figures import Figures
from crossfoot.checking.findings import finding_of
from crossfoot.checking.footing import footings
from crossfoot.checking.ledgers import closing_totals
from crossfoot.checking.prose import statements
from crossfoot.checking.ratios import ratios
from crossfoot.checking.relations import Relation
from crossfoot.checking.review import Finding, Review
from crossfoot.checking.ties import ties
from crossfoot.document.model import Document
from crossfoot.errors import CrossfootError

Folder = str | PathLike[str]


def check(
    document: Document,
    *,
    against: Document | None = None,
    min_confidence: float | None = None,
    model: Folder | None = None,
    glossary: Folder | None = None,
) -> Review:
    """Foot and cross-foot a report, rework its changes and percentages, and tie its figures out.

    With `against`, each figure that it states is also worked out from that report, or reports.
    The other options are those of `ask`, and bear only on that.
    """
    for each in (document, document if against is None else against):
        if not isinstance(each, Document):
            raise CrossfootError(
                f"check takes a Document, not {type(each).__name__}. Use crossfoot.read(path)."
            )
    findings: list[Finding] = []
    coverages = []
    # Each of several files by itself: one company's cash has nothing to do with another's.
    for figures in map(Figures, document.reports or (document,)):
        relations = find_relations(figures)
        causes = sorted(find_causes(relations, figures), key=lambda cause: cause.order)
        failed = {relation for cause in causes for relation in cause.failed}
        findings += (finding_of(cause, document) for cause in causes)
        coverages.append(coverage_of(relations, failed, figures))
    review = Review(document, tuple(findings), reduce(add, coverages))
    if against is None:
        return review
    # Imported here, so that footing a report never waits for onnxruntime.
    from crossfoot.checking.verdicts import claims_in

    claims = claims_in(Figures(document), against, min_confidence, model, glossary)
    return replace(review, claims=claims)


def find_relations(figures: Figures) -> list[Relation]:
    found: list[Relation] = []
    for table in figures.document.tables:
        if table.is_long:
            found += closing_totals(table, figures.document)
        else:
            found += [*ratios(table, figures), *footings(table, figures)]
    found += [*balances(figures), *ties(figures), *statements(figures)]
    # A change is also a total across, and assets may be found to sum what stands below them.
    once: dict[object, Relation] = {}
    for relation in found:
        key = frozenset(relation.members), type(relation)
        if key not in once or (relation.holds, relation.sure) > (once[key].holds, once[key].sure):
            once[key] = relation
    return list(once.values())
