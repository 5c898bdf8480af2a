"""What can be wrong with a program before it runs."""

from crossfoot.errors import CrossfootError


class ProgramError(CrossfootError):
    """A fault in a program. `step` counts from 0, as ``#n`` does."""

    def __init__(self, message: str, step: int | None = None) -> None:
        super().__init__(message if step is None else f"Step #{step}: {message}")
        self.cause, self.step = message, step


class ProgramSyntaxError(ProgramError):
    """Text that is not a program. `position` is an offset in `text`."""

    def __init__(
        self, message: str, text: str = "", position: int = 0, expected: tuple[str, ...] = ()
    ) -> None:
        super().__init__(message)
        self.text = text
        self.position = position
        self.expected = expected

    @property
    def excerpt(self) -> str:
        """Two lines: the text around the fault, and a caret under it."""
        start = max(0, self.position - 50)
        around = self.text[start : self.position + 25]
        line = "".join(letter if letter.isprintable() else " " for letter in around)
        return f"{line}\n{' ' * (self.position - start)}^"


class UnknownOperationError(ProgramError):
    """A step names an operation that the language does not have."""


class OperandCountError(ProgramError):
    """A step has too few or too many operands."""


class ForwardReferenceError(ProgramError):
    """``#n`` names the step itself, or a later one."""


class WrongKindError(ProgramError):
    """An operand is of a kind that the operation cannot take: a label to add, say."""


class ProgramLengthError(ProgramError):
    """A program is empty, or past a limit of length."""
