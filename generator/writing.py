"""The served generator: evidence in, programs out."""

from tokenizers import Tokenizer

from crossfoot.document.evidence import Evidence
from crossfoot.document.model import Document
from crossfoot.generator.choices import Choices
from crossfoot.generator.inputs import model_input
from crossfoot.generator.search import Reading, search
from crossfoot.modeling.folder import Floats, Graph, Ints
from crossfoot.question.analysis import Question


class Generator:
    def __init__(self, tokenizer: Tokenizer, encoder: Graph, decoder: Graph) -> None:
        self._tokenizer, self._encoder, self._decoder = tokenizer, encoder, decoder

    def write(self, document: Document, question: Question, evidence: Evidence) -> list[Reading]:
        given = model_input(self._tokenizer, document, question, evidence)
        memory, pointers = self._encoder(
            given.tokens[None], given.features[None], given.ties[None], given.views()[None]
        )

        def decode(chosen: Ints, links: Ints) -> Floats:
            return self._decoder(memory, pointers, chosen, links)[0][:, 0]

        return search(Choices(given.pointers), decode)
