from enum import IntEnum


class Exit(IntEnum):
    """The exit status of a command: grep's convention, and the shell's for signals."""

    OK = 0
    NOT_ANSWERED = 1
    FOUND = 1
    """By `check`: something does not add up."""
    ERROR = 2
    INTERRUPTED = 130
    BROKEN_PIPE = 141
