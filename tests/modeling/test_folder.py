import json
import shutil
import subprocess

import pytest

import crossfoot
from crossfoot.modeling.folder import SHIPPED, ModelError, ModelFolder

FORMAT_1 = (
    *("manifest.json", "tokenizer.json", "headers.onnx", "scorer.onnx"),
    *("encoder.onnx", "decoder.onnx"),
)
TABLE = [["", "2024", "2023"], ["Sales", 946, 811]]


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(SHIPPED, tmp_path / "model")


def ask(folder):
    return crossfoot.answer(TABLE, None, "What were sales in 2023?", model=folder)


def edit(folder, **entries):
    path = folder / "manifest.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | entries))


def test_a_copy_answers_and_may_be_annotated(folder):
    edit(folder, remark="for the audit")
    assert ask(folder).value == 811


@pytest.mark.parametrize("name", ["tokenizer.json", "decoder.onnx"])
def test_a_truncated_or_missing_file_is_named(folder, name):
    (folder / name).write_bytes((folder / name).read_bytes()[:-1])
    with pytest.raises(ModelError, match=f"damaged: {name} does not match"):
        ask(folder)
    (folder / name).unlink()
    with pytest.raises(ModelError, match=f"cannot read {name}"):
        ask(folder)


@pytest.mark.parametrize(
    ("entries", "cause"),
    [
        ({"format": 99}, "has format 99"),
        ({"calibration": {"threshold": 0}}, "does not match its checksum"),
        ({"judge": {"threshold": 0}}, "does not match its checksum"),
        ({"checksums": 3}, "not a model manifest"),
    ],
)
def test_a_mismatched_manifest(folder, entries, cause):
    edit(folder, **entries)
    with pytest.raises(ModelError, match=cause):
        ask(folder)


def test_a_folder_that_is_no_model(tmp_path):
    with pytest.raises(ModelError, match="not a model folder"):
        ask(tmp_path)


def test_the_shipped_model_is_small_and_says_what_it_learned_from():
    assert sum(file.stat().st_size for file in SHIPPED.iterdir()) < 80_000_000
    manifest = json.loads((SHIPPED / "manifest.json").read_text())
    assert {"finqa", "tatqa", "hitab", "multihiertt"} <= manifest["scores"].keys()
    assert manifest["training"][-1]["data"]["finqa"]["kept"] > 5000


@pytest.fixture(scope="module")
def released(tmp_path_factory):
    """The model folder of the last release, from the repository's history."""
    folder, root = tmp_path_factory.mktemp("released"), SHIPPED.parents[1]
    for name in FORMAT_1:
        shown = subprocess.run(
            ["git", "show", f"d568d51:crossfoot/weights/{name}"], cwd=root, capture_output=True
        )
        if shown.returncode:
            pytest.skip("this copy of the repository lacks its history")
        (folder / name).write_bytes(shown.stdout)
    return folder


def test_a_folder_of_format_1_still_answers(released):
    assert ModelFolder(released).manifest["format"] == 1
    assert ask(released).value == 811
    growth = crossfoot.answer(TABLE, None, "sales growth in 2024", model=released)
    assert growth.program == "subtract(946, 811), divide(#0, 811)"
