"""The root of every error that Crossfoot raises on purpose."""


class CrossfootError(Exception):
    """A fault in what Crossfoot was given. The message is one line: the cause, then a remedy."""
