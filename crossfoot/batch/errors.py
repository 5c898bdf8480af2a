from crossfoot.errors import CrossfootError


class BatchError(CrossfootError):
    """A fault that stops a whole batch, as opposed to one that makes an error row."""
