"""Whether to give the best guess as the answer, show it as unsure, or say what is missing."""

from collections.abc import Iterator
from typing import Any

from crossfoot.pipeline.confidence import Calibration
from crossfoot.pipeline.guesses import Guesses
from crossfoot.pipeline.result import Alternative, Answer

DECLINING = 0.5
"""Above this, the generator says that the evidence does not hold the answer."""


def decide(guesses: Guesses, calibration: Calibration, min_confidence: float | None) -> Answer:
    threshold = calibration.threshold if min_confidence is None else min_confidence
    shared: dict[str, Any] = {"question": guesses.question.text, "evidence": guesses.evidence}
    if not guesses.ranked:
        reason = guesses.lacking or "The document has no figures that bear on this question."
        return Answer.not_found(reason, guesses.document, **shared)
    best, readings = guesses.ranked[0], list(_readings(guesses, calibration))
    confidence = readings[0].confidence or 0.0

    absence = guesses.lacking or best.review.conflict
    unknown_words = confidence < threshold and best.review.wording.absent
    if not absence and (guesses.declining > DECLINING or unknown_words):
        absence = best.review.doubt or "The nearest figures are not the ones asked for."
    if absence and threshold > 0:
        return Answer.not_found(absence, guesses.document, alternatives=readings, **shared)

    shared |= {"alternatives": readings[1:], "notes": (*best.notes, *filter(None, [absence]))}
    if confidence >= threshold:
        return Answer.answered(best.trace, confidence, **shared)
    reason = f"The best reading is under the confidence threshold of {threshold:.0%}."
    return Answer.unsure(
        best.trace, confidence, f"{reason} {best.review.doubt or ''}".strip(), **shared
    )


def _readings(guesses: Guesses, calibration: Calibration) -> Iterator[Alternative]:
    """No reading is likelier than the one before it, and together they do not exceed 1."""
    previous = left = 1.0
    for guess in guesses.ranked:
        previous = min(calibration.confidence(guess.signals), previous, left)
        left -= previous
        yield Alternative(guess.trace, previous)
