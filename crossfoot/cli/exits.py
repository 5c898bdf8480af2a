from enum import IntEnum


class Exit(IntEnum):
    """The exit status of a command: grep's convention, and the shell's for signals."""

    OK = 0
    NOT_ANSWERED = 1
    ERROR = 2
    INTERRUPTED = 130
    BROKEN_PIPE = 141
