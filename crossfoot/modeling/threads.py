"""How many cores Crossfoot may use."""

import os

from crossfoot.errors import CrossfootError


def default_threads() -> int:
    setting = os.environ.get("CROSSFOOT_THREADS") or str(min(os.cpu_count() or 1, 4))
    if not setting.isdecimal():
        raise CrossfootError(f"CROSSFOOT_THREADS is {setting!r}. Set it to a whole number.")
    return int(setting)
