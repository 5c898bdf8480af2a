import pytest

import crossfoot


@pytest.fixture
def saved(tmp_path):
    """Writes text or bytes under a name, and reads the file."""

    def read(name, content, **options):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return crossfoot.read(path, **options)

    return read
