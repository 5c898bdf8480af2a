"""A whole training run: load the examples, train each network in turn, export, fit the judge."""

import gc
import json
import shutil
from collections.abc import Callable
from dataclasses import asdict
from functools import partial
from pathlib import Path
from random import Random
from typing import Any

import torch

from crossfoot.datasets import authored, taught
from crossfoot.datasets.example import Example
from crossfoot.modeling.folder import GENERAL, SHIPPED, ModelFolder, write_folder
from crossfoot.modeling.graph import Graph
from crossfoot.pipeline.model import glossary_of, reader_of
from crossfoot.question.reading import Reader
from crossfoot.retriever.headers import Headers
from crossfoot.retriever.ranking import Retriever
from crossfoot.retriever.vectors import Vectors
from crossfoot.training import corpus, stages
from crossfoot.training.assessment import assess, first_judged, judged
from crossfoot.training.folds import out_of_fold
from crossfoot.training.loop import Progress, fit, workers
from crossfoot.training.networks import Networks
from crossfoot.training.prepared import Prepared
from crossfoot.training.recipe import Recipe, TrainingError

CHECKPOINTS = "checkpoints"


def train(recipe: Recipe, out: Path, report: Callable[[str], None]) -> None:
    """Write a model folder to `out`. The same call resumes a run that was stopped."""
    if recipe.device.startswith("cuda") and not torch.cuda.is_available():
        raise TrainingError("This torch sees no CUDA device. Train with --device cpu.")
    resuming = _is_resumed(recipe, out)
    torch.manual_seed(recipe.seed)
    earlier = ModelFolder(recipe.start).manifest if recipe.start else {}
    networks = (
        Networks.from_folder(recipe.start)
        if recipe.start
        else Networks.from_bases(recipe.retriever_base, recipe.generator_base)
    )
    checkpoints = out / CHECKPOINTS
    runs: list[dict[str, Any]] = earlier.get("training", [])
    counts = recipe.encoder_examples, recipe.frame_examples, recipe.scorer_examples
    examples = corpus.load(recipe, report) if any(counts) or recipe.generator_examples else None
    if examples:
        gc.freeze()  # millions of cells live for the whole run; scanning them again is wasted
        if not resuming:
            checkpoints.mkdir(parents=True)
            (checkpoints / "recipe.json").write_text(_described(recipe), encoding="utf-8")
        networks.remember(examples.corrections)
        if recipe.start and not recipe.data:
            own = (each for one in examples.corrections for each in taught.wordings(one))
            networks.wordings = {*networks.wordings, *own}
        else:
            networks.wordings = ()
        progress = _fit_networks(networks, examples, recipe, checkpoints, report)
        for reason, count in sorted(progress.dropped.items()):
            report(f"dropped {count:,} of {reason}")
        runs.append(_record(recipe, examples, progress))

    files = networks.files()
    facts: dict[str, Any] = networks.description() | {"training": runs, "scores": {}}
    # A first judge would pass over the generator, and so over what this run has taught it.
    kept = ("judge",) if examples else ("judge", "first judge")
    facts |= {name: earlier[name] for name in kept if name in earlier}
    if recipe.start and networks.wordings:
        general = ModelFolder(recipe.start).general()
        if general.path != SHIPPED:
            general.copy_to(out / GENERAL)
            facts["knows"][GENERAL] = True
    write_folder(out, files, facts)
    if examples and recipe.data and recipe.calibrate:
        if recipe.filings and recipe.judge_examples:
            facts |= judged(out, corpus.judge_questions(examples, recipe), recipe.seed, report)
            whole = corpus.filing_questions(recipe, recipe.judge_examples, Random(recipe.seed))
            facts |= first_judged(out, whole, recipe.seed, report)
            write_folder(out, files, facts)
        write_folder(out, files, facts | {"scores": assess(out, recipe.data, report)})
    shutil.rmtree(checkpoints, ignore_errors=True)


def _fit_networks(
    networks: Networks,
    examples: corpus.Corpus,
    recipe: Recipe,
    checkpoints: Path,
    report: Callable[[str], None],
) -> Progress:
    """Each stage learns from the int8 form of those before it, which is what serving gives it."""
    with workers() as pool:
        learn = partial(fit, folder=checkpoints, pool=pool, report=report)
        if recipe.encoder_examples:
            learn(stages.encoder_stage(networks, examples, recipe))
        if recipe.frame_examples:
            networks.asking = {*networks.asking, *authored.asking_words(examples.authored)}
            learn(stages.frame_stage(networks, corpus.frame_questions(examples, recipe), recipe))
        headers = Headers(Graph(networks.headers_graph(), 1))
        vectors = Vectors(networks.tokenizer, headers, 1_000_000)
        if networks.frame:
            network = Graph(networks.frame_graph(), 1)
            knows = networks.frame_knows()
            reader = Reader(networks.tokenizer, headers.word_vectors, network, knows)
        else:
            reader = reader_of(ModelFolder(SHIPPED))
        prepared = Prepared(reader, vectors, glossary_of(networks.glossary))
        if recipe.scorer_examples:
            learn(stages.scorer_stage(networks, prepared, examples, recipe))
        if not recipe.generator_examples:
            return Progress()
        retriever = Retriever(vectors, Graph(networks.scorer_graph(), 1))
        retriever_for: Callable[[Example], Retriever] = lambda _: retriever  # noqa: E731
        if recipe.data and recipe.scorer_examples:
            retriever_for = out_of_fold(networks, vectors, prepared, examples, recipe, learn)
        return learn(stages.generator_stage(networks, retriever_for, prepared, examples, recipe))


def _is_resumed(recipe: Recipe, out: Path) -> bool:
    begun = out / CHECKPOINTS / "recipe.json"
    if begun.is_file():
        if begun.read_text(encoding="utf-8") != _described(recipe):
            raise TrainingError(
                f"{out} holds an unfinished run with other options (see {begun}). "
                "Repeat its command to resume it, or choose another --out."
            )
        return True
    if out.exists() and (out.is_file() or any(out.iterdir())):
        raise TrainingError(f"{out} exists and is not empty. Choose a new folder for --out.")
    return False


def _described(recipe: Recipe) -> str:
    return json.dumps(asdict(recipe), default=str, indent=1)


def _record(recipe: Recipe, examples: corpus.Corpus, progress: Progress) -> dict[str, Any]:
    """What the manifest says of this run. It may be shared, so it names no path."""
    private = {"data", "filings", "saved", "start", "calibrate", "leave_out"}
    for base in ("generator_base", "retriever_base"):
        if recipe.start or Path(getattr(recipe, base)).exists():
            private.add(base)
    return {
        "recipe": {key: value for key, value in asdict(recipe).items() if key not in private},
        "data": {
            name: {"kept": len(source.kept), "dropped": dict(source.dropped)}
            for name, source in examples.sources.items()
        },
        "generator": {
            "examples": progress.examples,
            "minutes": round(progress.seconds / 60, 1),
            "dropped": dict(sorted(progress.dropped.items())),
        },
    }
