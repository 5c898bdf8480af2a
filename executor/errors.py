"""What can go wrong while a program runs. Each error names its step."""

from crossfoot.grammar.errors import ProgramError


class DivisionByZeroError(ProgramError):
    """A divisor is zero, or zero is raised to a negative power."""


class OutOfRangeError(ProgramError):
    """A result is too large, too small or too long to work out, or is not a real number."""


class UnknownReferenceError(ProgramError):
    """The document has no such table, cell, sentence or figure."""


class MissingFigureError(ProgramError):
    """A cell says that there is no figure ("n/a"), or is blank."""


class UnknownRowError(ProgramError):
    """No row has the name."""


class AmbiguousRowError(ProgramError):
    """Several rows have the name."""


class UnboundLiteralError(ProgramError):
    """In strict mode, a number that the document prints nowhere."""


class NoLabelError(ProgramError):
    """No header tells an operand from the others."""


class SymbolicError(ProgramError):
    """A program cannot be compared, solved or written as a formula."""


class MixedUnitsError(ProgramError):
    """A step would add or compare two currencies, or members in different units."""


class EmptySetError(ProgramError):
    """A set has no figure to add, average or choose from."""


class RankError(ProgramError):
    """A rank is not a whole number from 1, or is past the end of its set."""


class UnmatchedError(ProgramError):
    """Two sets do not line up, or nothing is what a step should drop."""


class UndatedError(ProgramError):
    """A member has no date, or an operand names no period."""


class ImpreciseError(ProgramError):
    """A figure is printed too roughly to bear out a claim or to refute it."""
