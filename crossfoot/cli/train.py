"""`crossfoot train`: train or fine-tune, and export a model folder."""

import argparse
import math
import sys
from collections.abc import Sequence
from dataclasses import fields, replace
from importlib.util import find_spec
from pathlib import Path

from crossfoot.explain.words import printable
from crossfoot.facts.concepts import TAGGER
from crossfoot.training.recipe import MAPPINGS, SHARES, TERMS, Recipe, TrainingError

FRAME_RATE = 1.3e-4
FRAME_TUNING = 2048
"""The frame's examples where there are corrections. Most are made up, so that it forgets little."""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--out", type=Path, required=True, help="the new model folder; a stopped run resumes")
    add("--data", type=Path, help="a folder of public sets: finqa/, tatqa/, hitab/ and so on")
    add("--examples", type=Path, nargs="+", dest="saved", metavar="FILE", help="saved examples")
    add("--filings", type=Path, metavar="FOLDER", help="filings with inline XBRL")
    add("--leave-out", type=_count, nargs="+", default=[], metavar="CIK", help="filers to skip")
    add(
        "--from",
        dest="origin",
        default="shipped",
        metavar="MODEL",
        help="shipped, base, or a folder",
    )
    add("--generator-base", metavar="NAME", help="with --from base: a BERT-like encoder")
    add("--retriever-base", metavar="NAME", help="likewise, with the same vocabulary")
    add(
        "--no-calibration",
        dest="calibrate",
        action="store_false",
        help="keep the judge; score nothing",
    )
    add("--seed", type=int)
    add("--device", choices=("cpu", "cuda"))

    add = parser.add_argument_group("how much").add_argument
    add("--generator-examples", type=_count, metavar="N", help="examples seen, with repeats")
    add("--encoder-examples", type=_count, metavar="N", help="likewise, by the retriever's encoder")
    add("--scorer-examples", type=_count, metavar="N", help="likewise, by the retriever's scorer")
    add("--frame-examples", type=_count, metavar="N", help="likewise, by the frame's network")
    add("--judge-examples", type=_count, metavar="N", help="set-aside questions to fit the judge")
    add("--tagger-epochs", type=_count, metavar="N", help="passes over --filings")
    add("--minutes", type=_positive, help="finish the generator's schedule within this time")
    add("--synthetic", type=_count, metavar="N", help="questions to make about --filings")
    add("--share", type=_share, nargs="+", default=[], metavar="SET=N", help="how often to draw")
    add("--learning-rate", type=_positive, metavar="RATE")

    add = parser.add_argument_group("the generator's MGCC objective").add_argument
    add("--terms", nargs="*", choices=TERMS, help="give none to switch the contrast off")
    add("--f1", choices=MAPPINGS, help="the mapping of cells")
    add("--f2", choices=MAPPINGS, help="the mapping of the question")
    add("--temperature", type=_positive, metavar="TAU")
    add("--program-weight", type=_weight, metavar="LAMBDA")


def run(args: argparse.Namespace) -> int:
    if not all(map(find_spec, ("torch", "transformers", "onnx", "safetensors"))):
        raise TrainingError('Training needs the train extra. In a clone: pip install ".[train]"')
    recipe = recipe_of(args)
    from crossfoot.training.run import train

    tagger = _tagger(args, recipe)
    train(recipe, args.out, _report)
    if tagger:
        (args.out / TAGGER).write_bytes(tagger)
    print(printable(f"Wrote {args.out}. Use it with --model."))
    return 0


def _report(line: str) -> None:
    print(printable(line), file=sys.stderr, flush=True)


def _tagger(args: argparse.Namespace, recipe: Recipe) -> bytes | None:
    """A new one, or else that of the user's own folder. A folder with none uses the package's."""
    if args.filings and args.tagger_epochs != 0:
        from crossfoot.training.tagger import TaggerRecipe, tagger_of

        _check_is_free(args.out)
        own = TaggerRecipe(args.tagger_epochs or TaggerRecipe.epochs, seed=recipe.seed)
        return tagger_of(args.filings, args.leave_out, args.data, own, _report)
    earlier = Path(args.origin, TAGGER)
    own_folder = args.origin not in ("shipped", "base")
    return earlier.read_bytes() if own_folder and earlier.is_file() else None


def _check_is_free(out: Path) -> None:
    """Before the tagger's minutes are spent, and not only after."""
    from crossfoot.training.run import CHECKPOINTS

    if out.exists() and not (out / CHECKPOINTS).is_dir() and (out.is_file() or any(out.iterdir())):
        raise TrainingError(f"{out} exists and is not empty. Choose a new folder for --out.")


def recipe_of(args: argparse.Namespace) -> Recipe:
    from crossfoot.modeling.folder import SHIPPED, ModelFolder

    if not (args.data or args.saved or args.filings):
        raise TrainingError("There is nothing to train on. Give --data, --examples or --filings.")
    if args.origin == "base" and not (args.data or args.saved):
        raise TrainingError(
            "Filings alone train only the tagger. With --from base, give --data too."
        )
    recipe = Recipe(shares=SHARES | dict(args.share))
    if args.origin != "base":
        if args.generator_base or args.retriever_base:
            raise TrainingError("A model folder has its own encoders. Add --from base.")
        start = SHIPPED if args.origin == "shipped" else Path(args.origin)
        # A few corrections can adjust a frame, but not teach one from nothing.
        framing = FRAME_TUNING if args.saved and "frame" in ModelFolder(start).knows else 0
        recipe = replace(recipe, start=start, encoder_examples=0, scorer_examples=0)
        recipe = replace(recipe, frame_examples=framing, frame_rate=FRAME_RATE)
        recipe = recipe if args.data else _fine_tuning(recipe, args.saved or ())
        if not (args.data or args.saved):
            recipe = replace(recipe, generator_examples=0, scorer_examples=0)
    given = {field.name: getattr(args, field.name, None) for field in fields(Recipe)}
    options = {name: tuple(v) if isinstance(v, list) else v for name, v in given.items()}
    return replace(recipe, **{name: v for name, v in options.items() if v is not None})  # type: ignore[arg-type]


def _fine_tuning(recipe: Recipe, files: Sequence[Path]) -> Recipe:
    """For a user's own examples alone. The more there are, the more they teach each other."""
    from crossfoot.datasets import saved

    count = max(sum(len(saved.examples(file).kept) for file in files), 1)
    times = min(count, round(2 * math.sqrt(count)))
    return replace(
        recipe,
        generator_examples=250 * times,
        frame_examples=recipe.frame_examples * times,
        scorer_examples=1024,
        synthetic=600,
        learning_rate=3e-5,
    )


def _count(text: str) -> int:
    if not text.isdecimal():
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number")
    return int(text)


def _positive(text: str) -> float:
    if not 0 < float(text) < math.inf:
        raise argparse.ArgumentTypeError(f"{text!r} is not above 0")
    return float(text)


def _weight(text: str) -> float:
    if _positive(text) > 1:
        raise argparse.ArgumentTypeError(f"{text!r} is above 1")
    return float(text)


def _share(text: str) -> tuple[str, int]:
    name, _, share = text.partition("=")
    if name not in SHARES:
        raise argparse.ArgumentTypeError(f"{name!r} is not one of {', '.join(SHARES)}")
    return name, _count(share)
