"""What MGCC contributes to the generator: paired short runs on a 6-layer encoder.

    python benchmarks/ablation_generator.py data --plot docs/separation.png

Runs with one seed start from the same weights and see the same examples in the same order. All use
the shipped retriever. Each finished run is kept in --keep, so the command resumes.
"""

import argparse
import json
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import cache
from pathlib import Path
from random import Random

import numpy as np
import torch
from matplotlib import pyplot

from crossfoot.evaluation.case import Case
from crossfoot.evaluation.report import outcome
from crossfoot.generator import objective
from crossfoot.generator.choices import Choices
from crossfoot.generator.inputs import model_input
from crossfoot.generator.model import Decoder, EvidenceEncoder
from crossfoot.generator.selection import select
from crossfoot.generator.target import UnreachableError, target
from crossfoot.generator.writing import Generator
from crossfoot.grammar.syntax import CellRef
from crossfoot.modeling.encoder import pretrained
from crossfoot.modeling.folder import SHIPPED
from crossfoot.modeling.graph import Graph
from crossfoot.pipeline.asking import hear
from crossfoot.pipeline.decision import decide
from crossfoot.pipeline.model import Model, load_model
from crossfoot.training import corpus, stages
from crossfoot.training.assessment import DEV_FILES
from crossfoot.training.loop import fit, workers
from crossfoot.training.networks import Networks
from crossfoot.training.prepared import Prepared
from crossfoot.training.recipe import SHARES, Recipe

NONE, FULL = "no contrast", "full MGCC"
VARIANTS = {
    NONE: {"terms": ()},
    FULL: {},
    "coarse only": {"terms": ("coarse",)},
    "fine only": {"terms": ("row", "column", "value")},
    "f1, f2 identity": {"f1": "identity", "f2": "identity"},
    "f1, f2 MLP": {"f1": "mlp", "f2": "mlp"},
}
GROUPS = {"FinQA": ("finqa",), "hierarchical": ("hitab", "multihiertt")}
MIX = dict.fromkeys(SHARES, 0) | {"finqa": 50, "hitab": 45, "multihiertt": 5}
SEPARATED = 300
"""How many questions of each group the separation is measured on."""


def prepared_by(model: Model) -> Prepared:
    """Every run asks the same questions, so their frames and candidates are worked out once."""
    return Prepared(model.reader, model.retriever.vectors, model.glossary)


def trained(shipped: Networks, prepared: Prepared, sources: dict, recipe: Recipe) -> Networks:
    torch.manual_seed(recipe.seed)
    base = pretrained(recipe.retriever_base)
    networks = replace(shipped, encoder=EvidenceEncoder(base), decoder=Decoder(base.shape.width))
    examples = corpus.Corpus(sources, recipe.shares, recipe.seed)
    with tempfile.TemporaryDirectory() as folder, workers() as pool:
        retriever = load_model().retriever
        stage = stages.generator_stage(networks, lambda _: retriever, prepared, examples, recipe)
        fit(stage, Path(folder), pool, log)
    return networks


def causes(networks: Networks, cases: list[Case]) -> list[str | None]:
    """For each question, why the int8 model is wrong, or None."""
    graphs = Graph(networks.encoder_graph(), 1), Graph(networks.decoder_graph(), 1)
    model = replace(load_model(), generator=Generator(networks.tokenizer, *graphs))

    def one(case: Case) -> str | None:
        hearing = hear(model, case.document, model.reader.read(case.question, model.glossary))
        return outcome(case, decide(hearing, model.judge, 0)).cause

    with ThreadPoolExecutor(2) as pool:
        return list(pool.map(one, cases))


@torch.inference_mode()
def similarities(networks: Networks, cases: list[Case]) -> list[list[float]]:
    """For each question, its mean cosine with the supporting cells and with the distracting ones.

    They are of the encoder's own states, since f1 and f2 are not served.
    """
    pairs, model = [], load_model()
    for gold in (case.gold for case in Random(0).sample(cases, SEPARATED) if case.gold):
        question = model.reader.read(gold.question, model.glossary)
        evidence = select(model.retriever.rank(gold.document, question))
        given = model_input(networks.tokenizer, gold.document, question, evidence)
        try:
            used = target(Choices(given.pointers), gold.program, gold.twins).supporting
        except UnreachableError:
            continue
        arrays = given.tokens, given.features, given.ties, given.views()
        states = networks.encoder.encode(*(torch.from_numpy(a[None]) for a in arrays))[2][0]
        anchor, sides = states[list(given.question)].mean(0), ([], [])
        for pointer, supports in zip(given.pointers, used, strict=False):
            if isinstance(pointer.operand, CellRef):
                (whole,) = objective.describe(pointer).items("coarse")
                cell = states[[n for name in whole for part in name for n in part.tokens]].mean(0)
                sides[not supports].append(torch.cosine_similarity(anchor, cell, 0).item())
        if all(sides):
            pairs.append([float(np.mean(side)) for side in sides])
    return pairs


def interval(differences: np.ndarray) -> str:
    """The mean, and its 95% bootstrap interval over questions, in points."""
    draws = np.random.default_rng(0).choice(differences, (4000, len(differences))).mean(1)
    low, high = 100 * np.quantile(draws, [0.025, 0.975])
    return f"{100 * differences.mean():+.1f} ({low:+.1f} to {high:+.1f})"


def table(results: dict[tuple[str, int], dict]) -> None:
    print("| Questions | Variant | Seeds | Accuracy | Against no contrast | Wrong cell |")
    for group in GROUPS:
        rows = [(name, (0, 1)) for name in (NONE, FULL)] + [(name, (0,)) for name in VARIANTS]
        for name, seeds in rows:
            own, base = (
                np.array([results[each, seed][group]["causes"] for seed in seeds], object)
                for each in (name, NONE)
            )
            right, base_right = (np.equal(each, None).mean(0) for each in (own, base))
            against = "" if name == NONE else interval(right - base_right)
            wrong_cell = 100 * (own == "operand").mean()
            figures = f"{100 * right.mean():.1f} | {against} | {wrong_cell:.1f}"
            print(f"| {group} | {name} | {len(seeds)} | {figures} |")
        for name in (NONE, FULL):
            each = [np.equal(results[name, seed][group]["causes"], None).mean() for seed in (0, 1)]
            log(f"{group}, {name}, by seed: {100 * each[0]:.1f} and {100 * each[1]:.1f}")


def plot(results: dict[tuple[str, int], dict], out: Path) -> None:
    figure, panels = pyplot.subplots(1, 2, figsize=(8, 3), layout="constrained", sharey=True)
    for axes, group in zip(panels, GROUPS, strict=True):
        for name in (NONE, FULL):
            pairs = np.concatenate([results[name, seed][group]["cosines"] for seed in (0, 1)])
            gaps = pairs[:, 0] - pairs[:, 1]
            label = f"{name}: {(gaps > 0).mean():.0%} above 0"
            axes.hist(gaps, np.linspace(-0.3, 0.5, 41), alpha=0.55, label=label)
        axes.set(title=group, xlabel="Cosine with the question:\nsupporting less distracting cells")
        axes.legend(fontsize=8)
    panels[0].set_ylabel("Questions")
    figure.savefig(out, dpi=110)


def log(line: str) -> None:
    print(line, file=sys.stderr, flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--examples", type=int, default=8000, help="seen in each run")
    parser.add_argument("--keep", type=Path, default=Path("runs/ablation"))
    parser.add_argument("--plot", type=Path)
    args = parser.parse_args()
    args.keep.mkdir(parents=True, exist_ok=True)
    recipe = Recipe(args.data, shares=MIX, generator_examples=args.examples, learning_rate=2e-4)
    recipe = replace(recipe, program_weight=0.96)
    shipped = Networks.from_folder(SHIPPED)
    prepared, sources = prepared_by(load_model()), cache(lambda: corpus.load(recipe, log).sources)

    @cache
    def cases(group: str) -> list[Case]:
        files = [(DEV_FILES[name][0], f) for name in GROUPS[group] for f in DEV_FILES[name][1]]
        return [case for read, file in files for case in read(args.data / file) if case.score]

    results = {}
    runs = [(name, seed) for seed in (0, 1) for name in (NONE, FULL)]
    for name, seed in dict.fromkeys([*runs, *((name, 0) for name in VARIANTS)]):
        kept = args.keep / f"{name} {seed} {args.examples}.json"
        if not kept.exists():
            log(f"{name}, seed {seed}")
            variant = replace(recipe, seed=seed, **VARIANTS[name])
            networks = trained(shipped, prepared, sources(), variant)
            measures = {"causes": causes, "cosines": similarities}
            result = {
                group: {key: of(networks, cases(group)) for key, of in measures.items()}
                for group in GROUPS
            }
            kept.write_text(json.dumps(result))
        results[name, seed] = json.loads(kept.read_text())
    table(results)
    if args.plot:
        plot(results, args.plot)


if __name__ == "__main__":
    main()
