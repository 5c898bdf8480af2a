import pytest

import crossfoot


@pytest.fixture
def checked(tmp_path):
    """Checks Markdown whose tables are written with bare bars."""

    def check(text, *changes):
        for old, new in zip(changes[::2], changes[1::2], strict=True):
            assert old in text
            text = text.replace(old, new, 1)
        lines, in_table = [], False
        for line in map(str.strip, text.splitlines()):
            lines.append(f"| {line} |" if "|" in line else line)
            if "|" in line and not in_table:
                lines.append("|" + "---|" * (line.count("|") + 1))
            in_table = "|" in line
        path = tmp_path / "report.md"
        path.write_text("\n".join(lines), encoding="utf-8")
        return crossfoot.check(crossfoot.read(path))

    return check
