"""What MGCC's contrast adds to the generator: paired runs that continue one model.

    python benchmarks/ablation_generator.py data filings --from MODEL

Runs with one seed start from the same weights, and see the same examples in the same order. A
question counts if greedy decoding writes its gold program, so no judge or rule has a part in it.
"""

import argparse
import sys
import tempfile
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

import numpy as np
import torch

from crossfoot.datasets.example import Example
from crossfoot.generator.choices import Choices
from crossfoot.generator.inputs import model_input
from crossfoot.generator.selection import select
from crossfoot.generator.target import UnreachableError, target
from crossfoot.modeling.folder import SHIPPED
from crossfoot.pipeline.model import Model, load_model
from crossfoot.training import corpus, stages
from crossfoot.training.assessment import DEV_FILES
from crossfoot.training.loop import fit, workers
from crossfoot.training.networks import Networks
from crossfoot.training.prepared import Prepared
from crossfoot.training.recipe import Recipe

SEEDS = (1, 2)
PROGRAM_WEIGHTS = (1.0, 0.96)
"""Without the contrast, and with it."""


def log(line: str) -> None:
    print(line, file=sys.stderr, flush=True)


def arguments(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("data", type=Path)
    parser.add_argument("filings", type=Path)
    parser.add_argument("--examples", type=int, default=15_000, help="seen in each run")
    return parser


def measured(examples: corpus.Corpus, recipe: Recipe) -> dict[str, list[Example]]:
    """The authored questions on filings that are set aside, and the dev sets' with programs."""
    assert recipe.data
    found = {"filings": [e for e in next(corpus.judge_questions(examples, recipe))[1] if e.program]}
    for name in ("hitab", "multihiertt", "finqa"):
        read, files = DEV_FILES[name]
        cases = (case for file in files for case in read(recipe.data / file))
        found[name] = [case.gold for case in cases if case.gold and case.score]
    return found


def difference(gains: np.ndarray) -> str:
    """The mean gain for a question, in points, with its 95% bootstrap interval."""
    draws = np.random.default_rng(0).choice(gains, (4000, len(gains))).mean(1)
    low, high = 100 * np.quantile(draws, [0.025, 0.975])
    return f"{100 * gains.mean():+.1f} ({low:+.1f} to {high:+.1f})"


def table(right: Mapping[str, list[list[list[bool]]]]) -> None:
    """For each set of questions: by variant, then by seed, whether each came out right."""
    print("| Questions | Without, by seed | With, by seed | Difference |")
    for name, own in right.items():
        runs = np.array(own, float)
        gains = (runs[1] - runs[0]).mean(0)
        scores = " | ".join(", ".join(f"{100 * x:.1f}" for x in each.mean(1)) for each in runs)
        print(f"| {name} ({len(gains):,}) | {scores} | {difference(gains)} |")


@torch.inference_mode()
def is_written(networks: Networks, model: Model, prepared: Prepared, example: Example) -> bool:
    found = prepared.candidates(example)
    evidence = select(model.retriever.ranked(found) if found else ())
    given = model_input(networks.tokenizer, example.document, prepared.frame(example), evidence)
    try:
        wanted = target(Choices(given.pointers), example.program, example.twins)
    except UnreachableError:
        return False
    arrays = given.tokens, given.features, given.ties, given.views(), wanted.chosen, wanted.links
    tensors = [torch.from_numpy(array[None]) for array in arrays]
    logits = networks.decoder.at_once(*networks.encoder(*tensors[:4]), *tensors[4:])[0].numpy()
    best = np.where(wanted.allowed, logits, -np.inf).argmax(1)
    return bool(wanted.right[np.arange(len(best)), best].all())


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--from", dest="start", type=Path, default=SHIPPED)
    args = parser.parse_args()
    recipe = Recipe(args.data, args.filings, generator_examples=args.examples, learning_rate=6e-5)
    loaded, model = corpus.load(recipe, log), load_model(args.start)
    prepared = Prepared(model.reader, model.retriever.vectors, model.glossary)
    questions = measured(loaded, recipe)
    right: dict[str, list[list[list[bool]]]] = {name: [[], []] for name in questions}
    for seed in SEEDS:
        for variant, weight in enumerate(PROGRAM_WEIGHTS):
            torch.manual_seed(seed)
            networks = Networks.from_folder(args.start)
            drawn = corpus.Corpus(loaded.sources, recipe.shares, seed)
            own = replace(recipe, seed=seed, program_weight=weight)
            stage = stages.generator_stage(
                networks, lambda _: model.retriever, prepared, drawn, own
            )
            with tempfile.TemporaryDirectory() as folder, workers() as pool:
                fit(stage, Path(folder), pool, log)
            for name, asked in questions.items():
                right[name][variant].append(
                    [is_written(networks, model, prepared, e) for e in asked]
                )
    table(right)


if __name__ == "__main__":
    main()
