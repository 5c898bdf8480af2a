"""One question of a data set, with the means of judging an answer to it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from crossfoot.datasets.example import Example, UnusableError
from crossfoot.document.model import Document
from crossfoot.executor.trace import Trace
from crossfoot.pipeline.result import Answer

Scores = Mapping[str, float]
"""From 0 to 1 for each of a set's metrics. The first says whether the answer is right."""

UNLABELLED = "unlabelled"


@dataclass(frozen=True)
class Case:
    id: str
    document: Document
    question: str
    kind: str = UNLABELLED
    expected: object = None
    """The gold answer, as the set gives it."""
    gold: Example | None = None
    """The gold program bound to the document, where that could be done."""
    score: Callable[[Trace | None], Scores] | None = None
    """None for a question without a label."""
    predict: Callable[[Trace | None], object] = field(default=lambda trace: None)
    """The entry of the set's prediction file."""
    restates: Callable[[Trace], bool] = field(default=lambda trace: False)
    """Whether gold gives this same answer in other words. It never counts towards a score."""
    follows: bool = False
    """Whether it is a later turn of the conversation that the case before it belongs to."""

    def judge(self, answer: Answer | Trace) -> bool:
        """Whether the best guess is right, by the set's main metric."""
        if self.score is None:
            return False
        trace = best_guess(answer) if isinstance(answer, Answer) else answer
        return next(iter(self.score(trace).values())) == 1


def best_guess(answer: Answer) -> Trace | None:
    return answer.alternatives[0].trace if answer.status == "unsure" else answer.trace


def derived(make: Callable[..., Example], *arguments: object) -> Example | None:
    try:
        return make(*arguments)
    except UnusableError:
        return None
