"""What the REPL holds. Every change makes a new state, so undoing one is going back a state."""

from dataclasses import dataclass

from crossfoot.document.model import Document
from crossfoot.errors import CrossfootError
from crossfoot.executor.trace import Trace
from crossfoot.pipeline.result import Alternative, Answer


class UsageError(CrossfootError):
    """A command is unknown, lacks an argument, or has nothing to work on yet."""


@dataclass(frozen=True)
class State:
    document: Document | None = None
    question: str | None = None
    """It outlasts changes of program, so that a corrected program is saved with it."""
    answer: Answer | None = None
    """What the model made of the question."""
    trace: Trace | None = None
    """The run of the current program."""

    def need_document(self) -> Document:
        if self.document is None:
            raise UsageError("No report is loaded. Type :load FILE.")
        return self.document

    def need_answer(self) -> Answer:
        if self.answer is None:
            raise UsageError("No question has been asked. Type one first.")
        return self.answer

    def need_trace(self) -> Trace:
        if self.trace is None:
            raise UsageError("There is no current program. Type a program or a question first.")
        return self.trace

    def beams(self) -> list[Alternative]:
        """Every reading of the question, the best first."""
        answer = self.need_answer()
        given = [Alternative(answer.trace, answer.confidence)] if answer.trace else []
        return [*given, *answer.alternatives]
