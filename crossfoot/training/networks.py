"""The four torch networks of a model, from base encoders or a model folder, and to ONNX."""

from dataclasses import asdict, dataclass
from pathlib import Path

import torch
from tokenizers import Tokenizer
from torch import Tensor

from crossfoot.generator.features import SIZES
from crossfoot.generator.inputs import VIEWS
from crossfoot.generator.model import Decoder, EvidenceEncoder, decoder_width
from crossfoot.generator.symbols import SYMBOLS
from crossfoot.modeling.encoder import Encoder, Shape, pretrained
from crossfoot.modeling.folder import TOKENIZER, ModelFolder
from crossfoot.retriever.candidates import SIGNALS
from crossfoot.retriever.model import Scorer, TextEncoder
from crossfoot.training import int8
from crossfoot.training.recipe import TrainingError


@dataclass(frozen=True)
class Networks:
    tokenizer: Tokenizer
    headers: TextEncoder
    scorer: Scorer
    encoder: EvidenceEncoder
    decoder: Decoder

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
        for name in ("headers", "scorer", "encoder", "decoder"):
            int8.restore(getattr(networks, name), folder.read(f"{name}.onnx"))
        return networks

    def shapes(self) -> dict[str, dict[str, int]]:
        return {
            "retriever": asdict(self.headers.encoder.shape),
            "generator": asdict(self.encoder.encoder.shape),
        }

    def files(self) -> dict[str, bytes]:
        return {
            TOKENIZER: self.tokenizer.to_str().encode(),
            "headers.onnx": self.headers_graph(),
            "scorer.onnx": self.scorer_graph(),
            "encoder.onnx": self.encoder_graph(),
            "decoder.onnx": self.decoder_graph(),
        }

    def headers_graph(self) -> bytes:
        return int8.export(self.headers, {"tokens": (_ints(2, 5), 2)})

    def scorer_graph(self) -> bytes:
        inputs = {
            "questions": (torch.zeros(1, self.headers.encoder.shape.width), 1),
            "signals": (torch.zeros(7, SIGNALS), 1),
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
        }
        return int8.export(self.decoder, inputs)


def _ints(*shape: int) -> Tensor:
    return torch.zeros(shape, dtype=torch.int64)
