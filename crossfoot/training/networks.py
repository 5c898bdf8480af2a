"""The torch networks of a model, from base encoders or a model folder, and to ONNX."""

from collections.abc import Collection, Mapping, Sequence
from copy import deepcopy
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import torch
from tokenizers import Tokenizer
from torch import Tensor, nn

from crossfoot.datasets import taught
from crossfoot.datasets.example import Example
from crossfoot.datasets.synthetic.topics import asking_words, naming_words, senses
from crossfoot.generator.decoding import CACHED
from crossfoot.generator.features import SIZES
from crossfoot.generator.inputs import VIEWS
from crossfoot.generator.model import Decoder, EvidenceEncoder, decoder_width
from crossfoot.generator.symbols import SYMBOLS
from crossfoot.generator.writing import KNOWS
from crossfoot.modeling.encoder import Encoder, Shape, pretrained
from crossfoot.modeling.folder import TOKENIZER, ModelFolder
from crossfoot.question.network import FrameNetwork
from crossfoot.retriever.candidates import SIGNALS
from crossfoot.retriever.model import KIND, Scorer, TextEncoder
from crossfoot.training import int8
from crossfoot.training.recipe import TrainingError


@dataclass
class Networks:
    tokenizer: Tokenizer
    headers: TextEncoder
    scorer: Scorer
    encoder: EvidenceEncoder
    decoder: Decoder
    frame: FrameNetwork | None = None
    """None until one is trained. A folder without one reads questions with the package's."""
    senses: Sequence[str] = ()
    asking: Collection[str] = ()
    """The stems that the frame has learned as mere asking."""
    glossary: dict[str, dict[str, Any]] = field(default_factory=dict)
    """The names that corrections coined."""
    wordings: Collection[tuple[str, ...]] = ()
    """If any, they answer only questions in these `taught.wordings`."""

    @classmethod
    def around(cls, tokenizer: Tokenizer, retriever: Encoder, generator: Encoder) -> "Networks":
        return cls(
            tokenizer,
            TextEncoder(retriever),
            Scorer(retriever.shape.width),
            EvidenceEncoder(generator),
            Decoder(generator.shape.width),
        )

    @classmethod
    def from_bases(cls, retriever: str, generator: str) -> "Networks":
        from transformers import AutoTokenizer

        encoders = pretrained(retriever), pretrained(generator)
        first, second = (AutoTokenizer.from_pretrained(name) for name in (retriever, generator))
        if first.get_vocab() != second.get_vocab():
            raise TrainingError(
                f"{retriever} and {generator} have different vocabularies. A model has one "
                "tokenizer: choose two encoders that share it."
            )
        tokenizer = Tokenizer.from_str(second.backend_tokenizer.to_str())
        tokenizer.no_padding()
        tokenizer.no_truncation()
        return cls.around(tokenizer, *encoders)

    @classmethod
    def from_folder(cls, path: Path) -> "Networks":
        folder = ModelFolder(path)
        shapes = folder.manifest["shapes"]
        encoders = (Encoder(Shape(**shapes[name])) for name in ("retriever", "generator"))
        networks = cls.around(folder.tokenizer(), *encoders)
        names = ["headers", "scorer", "encoder", "decoder"]
        if "frame" in folder.knows:
            networks.start_frame(folder.knows["frame"]["senses"])
            networks.asking = folder.knows["frame"]["asking"]
            names.append("frame")
        networks.glossary = dict(folder.knows.get("glossary", {}))
        networks.wordings = set(map(tuple, folder.knows.get("wordings", ())))
        for name in names:
            module = getattr(networks, name)
            load_grown(module, int8.weights_of(module, folder.read(f"{name}.onnx")))
        return networks

    def start_frame(self, known: Sequence[str] = ()) -> FrameNetwork:
        """From the retriever's encoder, whose word vectors it will be given."""
        self.senses = list(known or senses())
        self.frame = FrameNetwork(deepcopy(self.headers.encoder), len(self.senses))
        return self.frame

    def remember(self, corrections: Sequence[Example]) -> None:
        """The words that they use in a new way."""
        self.asking = {*self.asking, *taught.new_asking_words(corrections)}
        coined = taught.glossary_of(corrections)
        for label, names in coined["terms"].items():
            known = self.glossary.setdefault("terms", {})
            known[label] = list(dict.fromkeys((*known.get(label, ()), *names)))
        if coined["formulas"]:
            self.glossary.setdefault("formulas", {}).update(coined["formulas"])

    def frame_knows(self) -> dict[str, Any]:
        asking = sorted({*self.asking, *asking_words()})
        return {"senses": self.senses, "asking": asking, "naming": naming_words()}

    def description(self) -> dict[str, Any]:
        """For the manifest."""
        knows: dict[str, Any] = {"retriever": list(SIGNALS), "generator": KNOWS}
        knows |= {"glossary": self.glossary} if self.glossary else {}
        knows |= {"wordings": sorted(self.wordings)} if self.wordings else {}
        return {
            "shapes": {
                "retriever": asdict(self.headers.encoder.shape),
                "generator": asdict(self.encoder.encoder.shape),
            },
            "knows": knows | ({"frame": self.frame_knows()} if self.frame else {}),
        }

    def files(self) -> dict[str, bytes]:
        files = {
            TOKENIZER: self.tokenizer.to_str().encode(),
            "headers.onnx": self.headers_graph(),
            "scorer.onnx": self.scorer_graph(),
            "encoder.onnx": self.encoder_graph(),
            "decoder.onnx": self.decoder_graph(),
        }
        return files | ({"frame.onnx": self.frame_graph()} if self.frame else {})

    def headers_graph(self) -> bytes:
        inputs = {
            "tokens": (_ints(10), 1),
            "positions": (_ints(10), 1),
            "batches": (torch.tensor([[0, 10, 5]]), 1),
            "spelled": (_ints(3), 1),
        }
        return int8.export(self.headers, inputs, outputs=2)

    def frame_graph(self) -> bytes:
        assert self.frame
        words = torch.zeros(1, 5, self.headers.encoder.shape.width)
        return int8.export(self.frame, {"words": (words, 2), "shapes": (_ints(1, 5), 2)}, outputs=3)

    def scorer_graph(self) -> bytes:
        inputs = {
            "questions": (torch.zeros(1, self.headers.encoder.shape.width), 1),
            "signals": (torch.zeros(7, sum(SIGNALS.values())), 1),
            "groups": (_ints(7, 4), 1),
        }
        return int8.export(self.scorer, inputs, quantised=False)

    def encoder_graph(self) -> bytes:
        inputs = {
            "tokens": (_ints(1, 7), 2),
            "features": (_ints(1, 7, len(SIZES)), 2),
            "ties": (_ints(1, 7, 7), 3),
            "views": (torch.zeros(1, 3, VIEWS, 7), 4),
        }
        return int8.export(self.encoder, inputs, outputs=2)

    def decoder_graph(self) -> bytes:
        width = decoder_width(self.encoder.encoder.shape.width)
        inputs = {
            "memory": (torch.zeros(1, 7, width), 2),
            "pointers": (torch.zeros(1, 3, width), 2),
            "chosen": (_ints(2, 5), 2),
            "links": (_ints(2, 1, len(SYMBOLS) + 3), 3),
            "read": (torch.zeros(1, 6, CACHED, width), 2),
            "written": (torch.zeros(2, 4, CACHED, width), 2),
        }
        return int8.export(self.decoder, inputs, outputs=3)


def load_grown(module: nn.Module, stored: Mapping[str, Tensor]) -> None:
    """Weights from before a feature or a symbol was added. A new feature starts with no effect."""
    state = module.state_dict()
    for name, old in stored.items():
        if len(old) < len(state[name]):
            new = state[name].clone() if name == "symbols" else torch.zeros_like(state[name])
            # The scorer's signals come before what it makes of the question.
            kept = len(old) - KIND * isinstance(module, Scorer)
            new[:kept], new[len(new) - len(old) + kept :] = old[:kept], old[kept:]
            old = new
        state[name] = old
    module.load_state_dict(state)


def _ints(*shape: int) -> Tensor:
    return torch.zeros(shape, dtype=torch.int64)
