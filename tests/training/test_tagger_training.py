import pytest

import crossfoot
from crossfoot.facts.build import tagged_by, without_tags
from crossfoot.facts.tagger import load_tagger
from crossfoot.training.recipe import TrainingError
from crossfoot.training.tagger import TaggerRecipe, labelled_filings, tagger_of
from tests.facts.filings import page, table, tag


@pytest.fixture
def folder(tmp_path):
    body = table(
        ["Zorble", tag("48,217", "Goodwill"), tag("41,903", "Goodwill", "before")],
        ["Quux", tag("1,832", "Dividends"), tag("2,604", "Dividends", "before")],
    )
    for filer in (1, 2, 3, 8):
        (tmp_path / f"{filer}.html").write_text(page(body, filer))
    return tmp_path


def test_companies_set_aside_or_left_out_are_not_trained_on(folder):
    assert len(labelled_filings(folder, [], print)) == 3
    assert len(labelled_filings(folder, [2], print)) == 2
    with pytest.raises(TrainingError, match="no filing"):
        labelled_filings(folder, [1, 2, 3], print)


def test_a_tiny_tagger_learns_its_filings_and_can_replace_the_packages(folder):
    path = folder / "tagger.npz"
    path.write_bytes(tagger_of(folder, [], None, TaggerRecipe(epochs=2, sheets=0), print))
    plain = without_tags(crossfoot.read(folder / "8.html"))
    own = tagged_by(plain, load_tagger(path))
    assert [own.facts.meaning(line).concept for line in own.facts.lines] == [
        "Goodwill",
        "Dividends",
    ]
    assert plain.facts.meaning(plain.facts.lines[1]).concept != "Dividends"
    assert tagged_by(plain, load_tagger(path)) is own
