"""Plots precision against coverage, from the figures that calibration left in a model's manifest.

python benchmarks/precision_coverage.py docs/precision-coverage.png
"""

import argparse
from pathlib import Path

from matplotlib import pyplot

from crossfoot.modeling.folder import SHIPPED, ModelFolder


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", type=Path)
    parser.add_argument("--model", type=Path, default=SHIPPED)
    args = parser.parse_args()
    manifest = ModelFolder(args.model).manifest
    scores, default = manifest["scores"]["confidence"], manifest["calibration"]["threshold"]
    points = [list(map(float, row.split())) for row in scores["threshold, coverage, precision"]]
    _, coverage, precision = ([100 * value for value in each] for each in zip(*points, strict=True))
    _, *nearest = min(points, key=lambda point: abs(point[0] - default))

    figure, axes = pyplot.subplots(figsize=(6, 3.4), layout="constrained")
    axes.plot(coverage, precision)
    axes.plot(
        *(100 * value for value in nearest), "o", label=f"near the default threshold, {default}"
    )
    axes.set(xlabel="Questions answered (%)", ylabel="Answers that are right (%)", xlim=(0, 100))
    axes.set_title(f"{scores['questions']:,} dev questions not used to calibrate", fontsize=10)
    axes.grid(alpha=0.3)
    axes.legend(loc="lower left")
    figure.savefig(args.out, dpi=110)


if __name__ == "__main__":
    main()
