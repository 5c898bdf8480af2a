"""What MGCC's contrast adds to the retriever's encoder: paired runs from the base encoder.

    python benchmarks/ablation_retriever.py data filings

The encoder is either left as it was pretrained, or trained by contrast. Each gets a new scorer, and
those of one seed start from the same weights and see the same examples. A question counts if all
its gold operands are among the five best cells and sentences.
"""

import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from random import Random

import torch
from ablation_generator import SEEDS, arguments, log, measured, table

from crossfoot.datasets.example import Example, Examples
from crossfoot.modeling.encoder import pretrained
from crossfoot.modeling.folder import SHIPPED
from crossfoot.modeling.graph import Graph
from crossfoot.pipeline.model import load_model
from crossfoot.retriever.headers import Headers
from crossfoot.retriever.model import Scorer, TextEncoder
from crossfoot.retriever.ranking import Retriever
from crossfoot.retriever.vectors import Vectors
from crossfoot.training import corpus, stages
from crossfoot.training.loop import fit, workers
from crossfoot.training.networks import Networks
from crossfoot.training.prepared import Prepared, operands_of
from crossfoot.training.recipe import Recipe

BEST = 5
DISTINCT = 1500
"""A scorer's examples, each of which it sees `EPOCHS` times."""
EPOCHS = 5
MOST_MEASURED = 600


def is_found(retriever: Retriever, prepared: Prepared, example: Example) -> bool:
    found = prepared.candidates(example)
    best = [each.item for each in retriever.ranked(found)[:BEST]] if found else []
    return all(any(item in best for item in each) for each in operands_of(example))


def run(
    sources: Mapping[str, Examples],
    questions: Mapping[str, Sequence[Example]],
    recipe: Recipe,
    contrast: bool,
) -> dict[str, list[bool]]:
    torch.manual_seed(recipe.seed)
    model, headers = load_model(), TextEncoder(pretrained(recipe.retriever_base))
    scorer = Scorer(headers.encoder.shape.width)
    networks = replace(Networks.from_folder(SHIPPED), headers=headers, scorer=scorer)
    drawn = corpus.Corpus(sources, recipe.shares, recipe.seed)
    few = {name: Examples(name) for name in sources}
    for name, example, _ in drawn.draw(0, DISTINCT):
        few[name].kept.append(replace(example, look_ups=()))
    with tempfile.TemporaryDirectory() as folder, workers() as pool:
        learn = partial(fit, folder=Path(folder), pool=pool, report=log)
        if contrast:
            learn(stages.encoder_stage(networks, drawn, recipe))
        vectors = Vectors(
            networks.tokenizer, Headers(Graph(networks.headers_graph(), 1)), 1_000_000
        )
        prepared = Prepared(model.reader, vectors, model.glossary)
        examples = corpus.Corpus(few, recipe.shares, recipe.seed)
        learn(stages.scorer_stage(networks, prepared, examples, recipe))
    retriever = Retriever(vectors, Graph(networks.scorer_graph(), 1))
    return {n: [is_found(retriever, prepared, e) for e in own] for n, own in questions.items()}


def main() -> None:
    args = arguments(__doc__).parse_args()
    recipe = Recipe(args.data, args.filings, encoder_examples=args.examples)
    shares = {"finqa": 3, "hitab": 4, "multihiertt": 1, "authored-filings": 2}
    shares = dict.fromkeys(recipe.shares, 0) | shares
    recipe = replace(recipe, shares=shares, scorer_examples=EPOCHS * DISTINCT)
    loaded = corpus.load(recipe, log)
    questions = {
        name: Random(0).sample(own, min(len(own), MOST_MEASURED))
        for name, own in measured(loaded, recipe).items()
        if name != "finqa"
    }
    runs = [
        [run(loaded.sources, questions, replace(recipe, seed=seed), contrast) for seed in SEEDS]
        for contrast in (False, True)
    ]
    table({name: [[each[name] for each in own] for own in runs] for name in questions})


if __name__ == "__main__":
    main()
