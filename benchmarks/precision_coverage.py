"""Plots precision against coverage, as a model's manifest has them.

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
    default = manifest["judge"]["threshold"]

    figure, axes = pyplot.subplots(figsize=(6, 4), layout="constrained")
    for source, scores in manifest["confidence"].items():
        points = [list(map(float, row.split())) for row in scores["threshold, coverage, precision"]]
        _, coverage, precision = ([100 * x for x in each] for each in zip(*points, strict=True))
        _, *nearest = min(points, key=lambda point: abs(point[0] - default))
        (line,) = axes.plot(coverage, precision, label=f"{source} ({scores['questions']:,})")
        axes.plot(*(100 * value for value in nearest), "o", color=line.get_color())
    axes.set(xlabel="Best readings given (%)", ylabel="Answers that are right (%)", xlim=(0, 100))
    axes.set_title(
        f"Questions set aside from training. Dots: a threshold of {default}", fontsize=10
    )
    axes.grid(alpha=0.3)
    figure.legend(loc="outside lower center", ncols=3, fontsize=8)
    figure.savefig(args.out, dpi=110)


if __name__ == "__main__":
    main()
