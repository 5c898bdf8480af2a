"""What a second encoder adds, that reads the question with each reading's headers and operations.

    python benchmarks/ablation_judge.py data

It learns to pick the right one of the generator's readings on the training sets. Its score is then
added to the generator's, with the weight that is best on the pages set aside.
"""

import argparse
import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from random import Random

import numpy as np
import torch
from ablation_generator import difference, log
from tokenizers import Tokenizer
from torch import nn

from crossfoot.datasets.example import Example
from crossfoot.document.model import Document
from crossfoot.executor.interpreter import run
from crossfoot.generator import search
from crossfoot.generator.selection import select
from crossfoot.grammar.errors import ProgramError
from crossfoot.grammar.printer import operand_text
from crossfoot.grammar.syntax import CellRef, Operand, Program, TextRef
from crossfoot.modeling.encoder import MASKED, pretrained
from crossfoot.modeling.folder import SHIPPED, ModelFolder
from crossfoot.pipeline.model import Model, load_model
from crossfoot.pipeline.readings import result_of
from crossfoot.retriever.model import TextEncoder
from crossfoot.training import corpus
from crossfoot.training.assessment import DEV_FILES
from crossfoot.training.recipe import Recipe

SETS = ("finqa", "tatqa", "hitab")
READINGS, LONGEST, BATCH, EPOCHS = 4, 96, 8, 2
WEIGHTS = (0, 0.1, 0.2, 0.3, 0.5, 0.7, 1, 1.5)


@dataclass(frozen=True)
class Heard:
    question: str
    texts: list[str]
    generated: list[float]
    right: list[bool]


def in_words(program: Program, document: Document) -> str:
    def words(operand: Operand) -> str:
        if isinstance(operand, CellRef):
            cell = document.tables[operand.table - 1].at(operand.row, operand.column)
            own = (cell.raw,) * (cell.value is None)
            return " | ".join((*cell.row_path[-2:], *cell.column_path[-2:], *own))
        if isinstance(operand, TextRef):
            sentence = document.sentences[operand.sentence - 1]
            figure = sentence.figures[operand.figure - 1]
            before, after = sentence.text[: figure.start], sentence.text[figure.end :]
            return f"{before[-70:]} # {after[:40]}"
        return operand_text(operand)

    return " ".join(f"{s.operation}({'; '.join(map(words, s.operands))})" for s in program.steps)


def heard(model: Model, examples: Iterable[Example]) -> Iterator[Heard]:
    """Each result once, by its likeliest program."""
    search.NEGLIGIBLE = math.log(1e4)  # On its own training questions it has few doubts.
    for example in examples:
        document, frame = example.document, model.reader.read(example.question, model.glossary)

        def result(program: Program | None, document=document, frame=frame) -> object:
            try:
                return program and result_of(run(program, document, given=frame.question.figures))
            except ProgramError:
                return None

        evidence, found = select(model.retriever.rank(document, frame)), {}
        for reading in model.generator.start(document, frame, evidence)():
            if own := result(reading.program):
                found.setdefault(own, [in_words(reading.program, document), 0.0])
                found[own][1] += reading.probability
        kept, gold = list(found.items())[:READINGS], result(example.program)
        yield Heard(
            example.question,
            [text for _, (text, _) in kept],
            [math.log(max(chance, 1e-9)) for _, (_, chance) in kept],
            [own == gold for own, _ in kept],
        )


class Reader(nn.Module):
    def __init__(self, encoder: TextEncoder, tokenizer: Tokenizer) -> None:
        super().__init__()
        self.encoder, self.score = encoder, nn.Linear(encoder.encoder.shape.width, 1)
        self.tokenizer = tokenizer
        tokenizer.enable_padding(pad_to_multiple_of=16)
        tokenizer.enable_truncation(LONGEST)

    def forward(self, batch: Sequence[Heard]) -> torch.Tensor:
        """(questions, readings)"""
        pairs = self.tokenizer.encode_batch([(e.question, text) for e in batch for text in e.texts])
        tokens = torch.tensor([each.ids for each in pairs], device=self.score.weight.device)
        with torch.autocast(tokens.device.type, torch.bfloat16):
            vectors = self.encoder.padded(tokens, (tokens > 0).float())
        scores = 20 * self.score(vectors.float())[:, 0]
        each = scores.split([len(own.texts) for own in batch])
        return nn.utils.rnn.pad_sequence(list(each), batch_first=True, padding_value=MASKED)


def learn(reader: Reader, questions: Sequence[Heard]) -> None:
    useful = [each for each in questions if len(set(each.right)) == 2]
    useful.sort(key=lambda each: len(each.question) + max(map(len, each.texts)))
    batches = [useful[start : start + BATCH] for start in range(0, len(useful), BATCH)]
    order = [b for epoch in range(EPOCHS) for b in Random(epoch).sample(batches, len(batches))]
    log(f"{len(useful):,} questions have a right and a wrong reading")
    optimiser = torch.optim.AdamW(reader.train().parameters(), fused=True)
    for step, batch in enumerate(order):
        done = step / len(order)
        optimiser.param_groups[0]["lr"] = 8e-5 * min(done / 0.05, 1 - done)
        chances = reader(batch).log_softmax(1)
        (-chances[range(len(batch)), [each.right.index(True) for each in batch]].mean()).backward()
        nn.utils.clip_grad_norm_(reader.parameters(), 1.0)
        optimiser.step()
        optimiser.zero_grad()


@torch.inference_mode()
def outcomes(reader: Reader, questions: Sequence[Heard]) -> np.ndarray:
    """(weights, questions): whether the best reading is right."""
    right = np.zeros((len(WEIGHTS), len(questions)))
    open_ones = [n for n, each in enumerate(questions) if any(each.right)]
    for start in range(0, len(open_ones), BATCH):
        numbers = open_ones[start : start + BATCH]
        scores = reader.eval()([questions[n] for n in numbers]).cpu().numpy()
        for n, own in zip(numbers, scores, strict=True):
            each = questions[n]
            mixed = each.generated + np.outer(WEIGHTS, own[: len(each.texts)])
            right[:, n] = np.array(each.right)[mixed.argmax(1)]
    return right


def compare(reader: Reader, aside: Sequence[Heard], dev: dict[str, list[Heard]]) -> None:
    best = int(outcomes(reader, aside).mean(1).argmax())
    print(f"| Questions | Generator | With the reader, at {WEIGHTS[best]} | Difference |")
    for name, questions in dev.items():
        right = outcomes(reader, questions)
        scores = f"{100 * right[0].mean():.1f} | {100 * right[best].mean():.1f}"
        print(f"| {name} ({len(questions):,}) | {scores} | {difference(right[best] - right[0])} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--each", type=int, default=2500, help="training questions of a set")
    parser.add_argument("--device", default="cpu")
    args = parser.parse_args()
    torch.manual_seed(0)
    torch.set_flush_denormal(True)
    model = load_model()
    loaded = corpus.load(Recipe(args.data, shares=dict.fromkeys(SETS, 1)), log)
    reader = Reader(
        TextEncoder(pretrained(Recipe.retriever_base)), ModelFolder(SHIPPED).tokenizer()
    )
    taught = (each for name in SETS for each in loaded.sources[name].kept[: args.each])
    learn(reader.to(args.device), list(heard(model, taught)))
    aside = (each for name in SETS for each in loaded.aside[name][: args.each // 10])
    dev = {}
    for name in SETS:
        read, (file,) = DEV_FILES[name]
        cases = (case.gold for case in read(args.data / file) if case.gold and case.score)
        dev[name] = list(heard(model, cases))
    compare(reader, list(heard(model, aside)), dev)


if __name__ == "__main__":
    main()
