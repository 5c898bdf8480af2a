from crossfoot.document.evidence import Ranked
from crossfoot.generator.selection import select
from crossfoot.readers.inputs import to_document


def test_a_sentence_that_is_printed_twice_is_read_once():
    said = "We may repurchase up to $25 billion."
    document = to_document(None, [said, "Sales were $3 billion.", said])
    evidence = tuple(Ranked(sentence, 0.8) for sentence in document.sentences)
    assert [ranked.item.number for ranked in select(evidence)] == [1, 2]
