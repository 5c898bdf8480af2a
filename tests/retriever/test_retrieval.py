from pathlib import Path
from random import Random

import numpy as np
import pytest

import crossfoot
from crossfoot.modeling.folder import SHIPPED, ModelFolder
from crossfoot.modeling.graph import Graph
from crossfoot.pipeline.model import load_model
from crossfoot.readers.inputs import to_document
from crossfoot.retriever.headers import Headers
from crossfoot.retriever.index import MOST_BY_CONCEPT, MOST_ROWS
from crossfoot.retriever.objective import hard_negatives
from crossfoot.retriever.ranking import Retriever, index_of
from crossfoot.retriever.vectors import Vectors

REPORT = crossfoot.read(Path(__file__).parents[2] / "examples" / "report.html")
FOLDER = ModelFolder(SHIPPED)
HEADERS = Headers(Graph(FOLDER.read("headers.onnx")))


def read(question):
    return load_model().reader.read(question, load_model().glossary)


def best(document, question, count):
    evidence = load_model().retriever.rank(document, read(question))
    return [ranked.item for ranked in evidence[:count]]


def test_cells_are_told_apart_by_their_parents():
    question = "change in service cost for non-U.S. plans from 2023 to 2024"
    assert {cell.raw for cell in best(REPORT, question, 2)} == {"14", "13"}


def test_a_sentence_is_found():
    assert "14,200 employees" in best(REPORT, "How many employees were there in 2024?", 1)[0].text


def test_the_last_row_of_a_long_table_is_found_and_few_are_encoded():
    rows = [[f"Account {n}", n, n + 1] for n in range(3000, 8000)]
    ledger = to_document([["", "2024", "2023"], *rows, ["Insurance", 946, 811]], None)
    shortlist = index_of(ledger).shortlist(read("insurance in 2023"), ledger.facts)
    assert len(shortlist.rows) <= MOST_ROWS + MOST_BY_CONCEPT
    assert best(ledger, "insurance in 2023", 1)[0].value == 811


def test_each_distinct_header_is_encoded_once():
    encoded = []
    vectors = Vectors(FOLDER.tokenizer(), lambda ids: encoded.extend(ids) or HEADERS(ids))
    retriever = Retriever(vectors, Graph(FOLDER.read("scorer.onnx")))
    retriever.rank(REPORT, read("net income in 2024"))
    first = len(encoded)
    retriever.rank(REPORT, read("interest expense in 2022"))
    assert first < sum(len(table.cells) for table in REPORT.tables)
    assert len(set(map(tuple, encoded))) == len(encoded) < first + 5


@pytest.mark.parametrize("threads", [1, 3])
def test_a_vector_does_not_depend_on_the_texts_beside_it(threads):
    texts = ["net sales", "total debt", "", "zebra stripes", *(s.text for s in REPORT.sentences)]
    together = Vectors(FOLDER.tokenizer(), HEADERS, threads=threads)(texts)
    alone = [Vectors(FOLDER.tokenizer(), HEADERS)([text])[0] for text in texts]
    assert np.array_equal(together, alone)


def test_hard_negatives_have_the_wrong_year_or_the_wrong_row():
    cell = REPORT.tables[0].at(21, 1)
    shortlist = index_of(REPORT).shortlist(read("net income in 2024"), REPORT.facts)
    wrong = hard_negatives(shortlist, [cell], Random(0))
    assert cell not in wrong
    assert {other.period.year for other in wrong if other.row_path == cell.row_path} == {2022, 2023}
    assert sum((other.table, other.column) == (1, cell.column) for other in wrong) >= 4
