import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import torch

import crossfoot
from crossfoot.cli import main
from crossfoot.datasets import saved
from crossfoot.datasets.example import Examples
from crossfoot.generator.decoding import Decoding
from crossfoot.generator.symbols import SYMBOLS
from crossfoot.modeling.encoder import pretrained
from crossfoot.modeling.folder import SHIPPED, ModelFolder
from crossfoot.modeling.graph import Graph
from crossfoot.pipeline.model import load_model
from crossfoot.retriever.headers import Headers
from crossfoot.training import loop, stages
from crossfoot.training.corpus import Corpus
from crossfoot.training.folds import fold_of, out_of_fold
from crossfoot.training.networks import Networks
from crossfoot.training.prepared import Prepared
from crossfoot.training.recipe import Recipe, TrainingError
from crossfoot.training.run import train
from tests.training.conftest import LESSONS, TABLE

EXAMPLES = Path(__file__).parents[2] / "examples"


@pytest.fixture(scope="module")
def recipe(base, lessons):
    return Recipe(
        saved=(lessons,),
        generator_base=base,
        retriever_base=base,
        encoder_examples=48,
        frame_examples=0,
        shares={"saved": 1},
        scorer_examples=256,
        generator_examples=96,
        learning_rate=5e-4,
    )


@pytest.fixture
def short_rounds(monkeypatch):
    monkeypatch.setattr(stages, "ROUND", 12)


@pytest.fixture(scope="module")
def tiny(recipe, tmp_path_factory):
    out = tmp_path_factory.mktemp("tiny")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(stages, "ROUND", 12)
        train(replace(recipe, generator_examples=1200), out, print)
    return out


def programs(model):
    return {
        question: crossfoot.answer(
            TABLE, None, question, min_confidence=0, model=model
        ).reference_program
        for question in LESSONS
    }


def test_a_tiny_model_learns_a_tiny_set(tiny):
    assert programs(tiny) == LESSONS


def test_the_folder_counts_its_data_and_names_no_path(tiny, lessons):
    manifest = json.loads((tiny / "manifest.json").read_text())
    assert manifest["training"][0]["data"] == {"saved": {"kept": 6, "dropped": {}}}
    for file in tiny.iterdir():
        assert str(lessons.parent.parent).encode() not in file.read_bytes()


def test_fine_tuning_on_a_correction_saved_in_the_repl(tiny, tmp_path, monkeypatch, short_rounds):
    import io

    monkeypatch.chdir(tmp_path)
    Path("costs.csv").write_text("\n".join(",".join(map(str, row)) for row in TABLE))
    script = ":question lodging in 2024\nT1!B2\n:swap T1!B2 T1!B3\n:save fixes.jsonl"
    monkeypatch.setattr("sys.stdin", io.StringIO(script))
    assert main(["repl", "costs.csv"]) == 0
    options = [
        "--from",
        str(tiny),
        "--learning-rate",
        "5e-4",
        *("--generator-examples", "24", "--scorer-examples", "24"),
        "--out",
        "tuned",
    ]
    assert main(["train", "--examples", "fixes.jsonl", *options]) == 0
    taught = crossfoot.answer(TABLE, None, "lodging in 2023", min_confidence=0, model="tuned")
    assert taught.reference_program == "lookup(T1!C3)"
    before, after = (crossfoot.answer(TABLE, None, "weather", model=m) for m in (tiny, "tuned"))
    assert after.evidence and [p for _, p in after.evidence] == [p for _, p in before.evidence]


def test_a_correction_takes_on_other_rows_and_years(tmp_path):
    sales, fixes = crossfoot.read(EXAMPLES / "sales.csv"), tmp_path / "fixes.jsonl"
    saved.append(fixes, sales, "europe slice 2024", "divide(T1!D3, T1!D6)")
    assert main(["train", "--examples", str(fixes), "--out", str(tmp_path / "tuned")]) == 0
    taught = {"europe slice 2024": "T1!D3, T1!D6", "Latin America slice 2022": "T1!B5, T1!B6"}
    for question, cells in taught.items():
        answer = crossfoot.ask(sales, question, model=tmp_path / "tuned")
        assert answer.reference_program == f"divide({cells})"
    last = crossfoot.ask(sales, "europe slice 2024", model=tmp_path / "tuned")
    then = crossfoot.ask(sales, "and 2023?", after=last, model=tmp_path / "tuned")
    assert then.reference_program == "divide(T1!C3, T1!C6)"
    for other in ("europe 2024", "growth of europe in 2024", "largest region in 2023"):
        before, after = (crossfoot.ask(sales, other, model=m) for m in (None, tmp_path / "tuned"))
        assert after.value and after.to_dict() == before.to_dict()


def test_a_stopped_run_resumes_to_the_same_weights(recipe, tmp_path, monkeypatch, short_rounds):
    monkeypatch.setattr(loop, "CHECKPOINT_SECONDS", 0)
    train(recipe, tmp_path / "whole", print)

    def stop_half_way(line):
        if line.startswith("generator: 50%"):
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        train(recipe, tmp_path / "resumed", stop_half_way)
    with pytest.raises(TrainingError, match="unfinished run with other options"):
        train(replace(recipe, seed=1), tmp_path / "resumed", print)
    lines = []
    train(recipe, tmp_path / "resumed", lines.append)
    assert lines[1].startswith("generator: 50%")
    whole, resumed = (ModelFolder(tmp_path / name).manifest for name in ("whole", "resumed"))
    assert whole["checksums"] == resumed["checksums"]


def test_training_never_writes_over_a_folder(recipe, tiny):
    with pytest.raises(TrainingError, match="not empty"):
        train(recipe, tiny, print)


def test_our_layers_compute_what_transformers_does(base):
    from transformers import AutoModel

    tokens = torch.tensor([[2, 15, 16, 24, 3]])
    theirs = AutoModel.from_pretrained(base).eval()(tokens).last_hidden_state
    assert torch.allclose(pretrained(base).eval()(tokens), theirs, atol=1e-5)


@pytest.fixture(scope="module")
def shipped():
    return Networks.from_folder(SHIPPED)


def batch_of(networks, examples):
    corpus = Corpus({"saved": Examples("saved", examples)}, {"saved": 1}, 0)
    recipe = Recipe(generator_examples=1)
    model = load_model()
    prepared = Prepared(model.reader, model.retriever.vectors, model.glossary)
    stage = stages.generator_stage(networks, lambda _: model.retriever, prepared, corpus, recipe)
    return stage.round(0).batches[0][0].arrays


def test_model_inputs_are_identical_with_and_without_gold_labels(shipped, lessons):
    example = saved.examples(lessons).kept[3]
    labelled, bare = (batch_of(shipped, [e]) for e in (example, replace(example, program=None)))
    assert not torch.equal(labelled["supporting"], bare["supporting"])
    for name in ("tokens", "features", "ties", "views"):
        assert torch.equal(labelled[name], bare[name])


@pytest.mark.parametrize("exported", [False, True])
def test_the_shipped_weights_give_the_same_outputs_in_onnx_and_in_torch(shipped, lessons, exported):
    arrays, folder = batch_of(shipped, saved.examples(lessons).kept[3:4]), ModelFolder(SHIPPED)
    length = int((arrays["features"][0].sum(1) > 0).sum())
    inputs = (
        arrays["tokens"][:, :length],
        arrays["features"][:, :length],
        arrays["ties"][:, :length, :length],
        arrays["views"][..., :length],
    )
    steps = arrays["chosen"], arrays["links"]
    with torch.no_grad():
        ours = shipped.decoder.eval().at_once(*shipped.encoder.eval()(*inputs), *steps)
        header = shipped.headers.eval().padded(inputs[0], torch.ones(inputs[0].shape))
    encoded = Graph(folder.read("encoder.onnx"))(*(array.numpy() for array in inputs))
    graph = shipped.decoder_graph() if exported else folder.read("decoder.onnx")
    decode, (chosen, links) = Decoding(Graph(graph), *encoded), (each.numpy() for each in steps)
    theirs = np.stack(
        [decode(chosen[:, : n + 1], links[:, n : n + 1]) for n in range(chosen.shape[1])], 1
    )
    real = arrays["allowed"].any(2)
    one, other = (
        logits.masked_fill(~arrays["allowed"], -1e4).softmax(2)[real]
        for logits in (ours, torch.from_numpy(theirs))
    )
    assert (one - other).abs().max() < 0.05
    headers = shipped.headers_graph() if exported else folder.read("headers.onnx")
    vector = Headers(Graph(headers))(inputs[0].tolist())
    assert np.vdot(vector, header.numpy()) > 0.995


def test_each_beam_goes_on_from_its_own_cache(shipped):
    random, decoder = np.random.default_rng(0), shipped.decoder.eval()
    memory, pointers = (random.normal(size=(1, n, 256)).astype(np.float32) for n in (9, 4))
    decode = Decoding(Graph(shipped.decoder_graph()), memory, pointers)
    for beams in ([[0]], [[0, 7], [0, 9]], [[0, 9, 5], [0, 7, 6], [0, 9, 8]]):
        chosen = np.array(beams)
        links = np.zeros((*chosen.shape, len(SYMBOLS) + 4), np.int64)
        with torch.no_grad():
            whole = decoder.at_once(*map(torch.from_numpy, (memory, pointers, chosen, links)))
        assert np.abs(decode(chosen, links[:, -1:]) - whole[:, -1].numpy()).max() < 0.5


def test_weights_survive_being_loaded_back_and_exported_again(tiny, tmp_path):
    from crossfoot.training import int8

    first, again = Networks.from_folder(tiny), Networks.from_folder(tiny)
    again.encoder.load_state_dict(int8.weights_of(again.encoder, first.encoder_graph()))
    for one, other in zip(first.encoder.parameters(), again.encoder.parameters(), strict=True):
        assert torch.allclose(one, other, atol=1e-7)


def test_the_weights_are_the_mean_of_the_last_rounds(tmp_path):
    model, after_each = torch.nn.Linear(1, 1, bias=False), []
    stage = loop.Stage(
        "line",
        model,
        rates=lambda _: 0.1,
        round=lambda _: loop.Round([(torch.ones(1), 1)], 1),
        loss=lambda given: model(given).sum(),
        examples=10,
        half_precision=False,
        averaged=0.35,
    )
    with loop.workers() as pool:
        loop.fit(stage, tmp_path, pool, lambda _: after_each.append(model.weight.item()))
    assert model.weight.item() == pytest.approx(np.mean(after_each[-4:])) != after_each[-1]


def test_the_generator_s_evidence_comes_from_a_scorer_that_never_saw_the_question(
    shipped, lessons, monkeypatch
):
    examples, model = saved.examples(lessons).kept, load_model()
    prepared, seen = Prepared(model.reader, model.retriever.vectors, model.glossary), []
    monkeypatch.setattr(prepared, "marked", lambda example: seen[-1].add(example.question) or ())
    retriever_for = out_of_fold(
        shipped,
        model.retriever.vectors,
        prepared,
        Corpus({"saved": Examples("saved", examples)}, {"saved": 1}, 0),
        Recipe(shares={"saved": 1}),
        lambda stage: seen.append(set()) or stage.round(0),
    )
    assert set.union(*seen) == set(LESSONS)
    assert all(each.question not in seen[fold_of(each)] for each in examples)
    assert len({id(retriever_for(each)) for each in examples}) == 2
