"""The retriever's two contrastive losses: MGCC for its encoder, and a ranking for its scorer."""

from collections.abc import Collection, Sequence
from random import Random

import numpy as np
import torch
from tokenizers import Tokenizer
from torch import Tensor
from torch.nn import functional

from crossfoot.document.model import Cell, Sentence
from crossfoot.modeling import contrast
from crossfoot.modeling.contrast import Contrast, Description, Name, Part, Term
from crossfoot.modeling.encoder import MASKED
from crossfoot.retriever.candidates import Candidates
from crossfoot.retriever.index import Shortlist
from crossfoot.retriever.model import Scorer, TextEncoder
from crossfoot.retriever.texts import normal, sentence_text, token_ids

Item = Cell | Sentence


def hard_negatives(
    shortlist: Shortlist, supporting: Collection[Item], random: Random
) -> list[Item]:
    """The same row in a wrong column, the same column in a wrong row, and other near matches."""
    used = [item for item in supporting if isinstance(item, Cell)]
    rows, columns = {(c.table, c.row) for c in used}, {(c.table, c.column) for c in used}
    cells = [cell for _, row in shortlist.rows for cell in row if cell not in used]
    pools: list[tuple[Sequence[Item], int]] = [
        ([cell for cell in cells if (cell.table, cell.row) in rows], 2),
        ([cell for cell in cells if (cell.table, cell.column) in columns], 4),
        (cells, 1),
        (
            [s for s in shortlist.sentences if s not in supporting],
            2 * (len(used) < len(supporting)),
        ),
    ]
    return [item for pool, count in pools for item in random.sample(pool, min(count, len(pool)))]


def describe(item: Item) -> Description:
    """This encoder never sees a value, so its value term is empty."""
    if isinstance(item, Sentence):
        return Description((Part(normal(sentence_text(item))),))
    row, column = (tuple(Part(normal(n)) for n in p) for p in (item.row_path, item.column_path))
    return Description(row, column)


def encoder_loss(
    model: TextEncoder,
    objective: Contrast,
    tokenizer: Tokenizer,
    questions: Sequence[str],
    terms: Sequence[Term],
) -> Tensor:
    def text(name: Name) -> str:
        return " ".join(part.text for part in name)

    items = [item for _, item in contrast.items_of(terms)]
    asked = [normal(question) for question in questions]
    distinct = dict.fromkeys([*asked, *(text(name) for item in items for name in item)])
    ids = {key: token_ids(tokenizer, key) for key in distinct}
    ordered = sorted(ids, key=lambda key: len(ids[key]))
    vectors = _encode(model, [ids[key] for key in ordered])
    numbers = {key: number for number, key in enumerate(ordered)}
    # A whole cell is the sum of its row and its column: serving never encodes a cell.
    sums = torch.zeros(len(items), len(ordered))
    for row, item in enumerate(items):
        sums[row, [numbers[text(name)] for name in item]] = 1
    anchors = vectors[[numbers[key] for key in asked]]
    return objective.forward(anchors, sums.to(vectors.device) @ vectors, terms)


def _encode(model: TextEncoder, ascending: Sequence[list[int]]) -> Tensor:
    """In a few batches of like length, so that little is padding."""
    device, vectors, shortest = model.encoder.words.weight.device, [], 0
    for longest in (4, 7, 11, 17, 28, 48):
        if batch := [ids for ids in ascending if shortest < len(ids) <= longest]:
            padded = [ids + [-1] * (longest - len(ids)) for ids in batch]
            tokens = torch.tensor(padded, device=device)
            vectors.append(model.padded(tokens.clamp(min=0), (tokens >= 0).float()))
        shortest = longest
    return torch.cat(vectors)


def scorer_loss(
    model: Scorer, batch: Sequence[tuple[Candidates, Sequence[Sequence[int]]]]
) -> Tensor:
    """Each entry gives, for each operand, the candidates that hold it: any one of them will do.

    Every operand is contrasted with all the candidates that hold none. A logistic term makes the
    scores probabilities, and is all there is for something that the report lacks.
    """
    sizes = [len(found.items) for found, _ in batch]
    starts = np.cumsum([0, *sizes])
    groups = [
        np.pad(found.groups + start, ((0, 0), (0, 1)), constant_values=number)
        for number, ((found, _), start) in enumerate(zip(batch, starts, strict=False))
    ]
    logits = model(
        torch.from_numpy(np.stack([found.question for found, _ in batch])),
        torch.from_numpy(np.concatenate([found.signals for found, _ in batch])).float(),
        torch.from_numpy(np.concatenate(groups)),
    )
    operands = [(n, places) for n, (_, wanted) in enumerate(batch) for places in wanted]
    holds = np.zeros((len(operands), max(sizes)), bool)
    negative = np.arange(max(sizes)) < np.array(sizes)[:, None]  # (batch, widest)
    for row, (number, places) in enumerate(operands):
        holds[row, places], negative[number, places] = True, False
    owners = [number for number, _ in operands]
    scores = torch.nn.utils.rnn.pad_sequence(list(logits.split(sizes)), batch_first=True)
    positives = scores[owners].masked_fill(torch.from_numpy(~holds), MASKED).logsumexp(1)
    negatives = scores.masked_fill(torch.from_numpy(~negative), MASKED)
    shares = torch.tensor([len(batch[number][1]) ** -0.5 for number in owners], dtype=logits.dtype)
    ranking = contrast.against_negatives(positives, negatives.logsumexp(1)[owners]) @ shares
    logistic = functional.softplus(-positives).sum() + functional.softplus(negatives).sum()
    return ranking + 0.5 * logistic
