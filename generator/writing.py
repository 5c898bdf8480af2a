"""The served generator: evidence in, programs out."""

from collections.abc import Callable, Mapping
from typing import Any

from tokenizers import Tokenizer

from crossfoot.document.evidence import Evidence
from crossfoot.document.model import Document
from crossfoot.generator.choices import Choices
from crossfoot.generator.decoding import Decoding
from crossfoot.generator.features import COLUMNS
from crossfoot.generator.inputs import model_input
from crossfoot.generator.search import Reading, search
from crossfoot.generator.symbols import MAX_STEPS, SET_OPERATION_NAMES, vocabulary
from crossfoot.modeling.graph import Graph
from crossfoot.modeling.threads import default_threads, started
from crossfoot.question.frame import Frame

KNOWS = {"features": list(COLUMNS), "operations": list(SET_OPERATION_NAMES), "steps": MAX_STEPS}
"""What a generator that is trained today knows."""


class Generator:
    def __init__(
        self, tokenizer: Tokenizer, encoder: Graph, decoder: Graph, knows: Mapping[str, Any] = KNOWS
    ) -> None:
        """`knows` names the features, operations and number of steps that it was trained with."""
        self._tokenizer, self._encoder, self._decoder = tokenizer, encoder, decoder
        self._columns = [COLUMNS[name] for name in knows["features"]]
        self._symbols = vocabulary(knows["operations"], knows["steps"])

    def start(
        self, document: Document, frame: Frame, evidence: Evidence
    ) -> Callable[[], list[Reading]]:
        """The caller may work on while the evidence is encoded. The function returned writes."""
        if not evidence:
            return list
        given = model_input(self._tokenizer, document, frame, evidence)
        inputs = (
            given.tokens[None],
            given.features[None, :, self._columns],
            given.ties[None],
            given.views()[None],
        )
        encoded = started(lambda each: self._encoder(*each), [inputs], default_threads())
        choices = Choices(given.pointers, self._symbols)
        return lambda: search(choices, Decoding(self._decoder, *encoded()[0]))
