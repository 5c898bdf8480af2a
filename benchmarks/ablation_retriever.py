"""What the retriever's encoder contributes: none, an untrained one, and the shipped one.

    python benchmarks/ablation_retriever.py data

Each gets a new scorer, trained on the same examples from the same weights. A question counts if all
its gold operands are among the five best cells and sentences.
"""

import argparse
import tempfile
from concurrent.futures import Executor
from dataclasses import replace
from pathlib import Path
from random import Random

import numpy as np
import torch
from ablation_generator import GROUPS, MIX, interval, log

from crossfoot.datasets.example import Example, Examples
from crossfoot.modeling.encoder import pretrained
from crossfoot.modeling.folder import SHIPPED
from crossfoot.modeling.graph import Graph
from crossfoot.pipeline.model import load_model
from crossfoot.retriever.model import Scorer, TextEncoder
from crossfoot.retriever.ranking import Retriever
from crossfoot.retriever.vectors import Vectors
from crossfoot.training import corpus, stages
from crossfoot.training.assessment import DEV_FILES
from crossfoot.training.loop import fit, workers
from crossfoot.training.networks import Networks
from crossfoot.training.prepared import Prepared, operands_of
from crossfoot.training.recipe import Recipe

BEST = 5
EPOCHS = 5


def found(retriever: Retriever, examples: list[Example], pool: Executor) -> np.ndarray:
    def one(example: Example) -> bool:
        model = load_model()
        frame = model.reader.read(example.question, model.glossary)
        best = [r.item for r in retriever.rank(example.document, frame)[:BEST]]
        return all(any(item in best for item in each) for each in operands_of(example))

    return np.array(list(pool.map(one, examples)), float)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--examples", type=int, default=3000, help="distinct ones, for a scorer")
    args = parser.parse_args()
    recipe = Recipe(args.data, shares=MIX, scorer_examples=EPOCHS * args.examples)
    sources = {
        name: Examples(name, Random(0).sample(source.kept, args.examples * MIX[name] // 100))
        for name, source in corpus.load(recipe, log).sources.items()
    }
    dev = {
        group: [
            case.gold
            for name in names
            for file in DEV_FILES[name][1]
            for case in DEV_FILES[name][0](args.data / file)
            if case.gold
        ]
        for group, names in GROUPS.items()
    }
    shipped = Networks.from_folder(SHIPPED)
    untrained = replace(shipped, headers=TextEncoder(pretrained(recipe.retriever_base)))
    width = shipped.headers.encoder.shape.width
    encoders = {
        "lexical only": lambda tokens: [np.zeros((len(tokens), width), np.float32)],
        "untrained encoder": Graph(untrained.headers_graph(), 1),
        "contrastive training": Graph(shipped.headers_graph(), 1),
    }
    lexical: dict[str, np.ndarray] = {}
    for name, encode in encoders.items():
        torch.manual_seed(0)
        networks = replace(shipped, scorer=Scorer(width))
        vectors = Vectors(shipped.tokenizer, encode, 1_000_000)
        examples = corpus.Corpus(sources, MIX, 0)
        with tempfile.TemporaryDirectory() as folder, workers() as pool:
            prepared = Prepared(load_model().reader, vectors, load_model().glossary)
            stage = stages.scorer_stage(networks, prepared, examples, recipe)
            fit(stage, Path(folder), pool, log)
            retriever = Retriever(vectors, Graph(networks.scorer_graph(), 1))
            for group, questions in dev.items():
                own = found(retriever, questions, pool)
                against = interval(own - lexical.setdefault(group, own))
                print(f"| {group} ({len(own)}) | {name} | {100 * own.mean():.1f} | {against} |")


if __name__ == "__main__":
    main()
