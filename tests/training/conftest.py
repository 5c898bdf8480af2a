import json

import pytest
import torch

WORDS = (
    "[PAD] [UNK] [CLS] [SEP] [MASK] # $ % | : ? 2014 2015 2016 year what was the in of growth "
    "change and plus sales rent wages"
)
TABLE = [["", "2024", "2023"], ["Sales", 946, 811], ["Rent", 35, 28], ["Wages", 410, 388]]
LESSONS = {
    "sales in 2024": "lookup(T1!B2)",
    "rent in 2023": "lookup(T1!C3)",
    "wages in 2024": "lookup(T1!B4)",
    "growth of sales in 2024": "subtract(T1!B2, T1!C2), divide(#0, T1!C2)",
    "change in wages in 2024": "subtract(T1!B4, T1!C4)",
    "rent plus wages in 2023": "add(T1!C3, T1!C4)",
}


@pytest.fixture(scope="session")
def base(tmp_path_factory):
    """A tiny BERT with random weights, saved as a model hub would give it."""
    from transformers import BertConfig, BertModel, BertTokenizer

    folder, words = tmp_path_factory.mktemp("base"), WORDS.split()
    torch.manual_seed(0)
    config = BertConfig(
        vocab_size=len(words),
        hidden_size=128,
        num_hidden_layers=1,
        num_attention_heads=4,
        intermediate_size=128,
    )
    BertModel(config).save_pretrained(folder)
    BertTokenizer(vocab={word: n for n, word in enumerate(words)}).save_pretrained(folder)
    return str(folder)


@pytest.fixture(scope="session")
def lessons(tmp_path_factory):
    path = tmp_path_factory.mktemp("lessons") / "lessons.jsonl"
    records = (
        {"version": 1, "table": TABLE, "question": question, "program": program}
        for question, program in LESSONS.items()
    )
    path.write_text("\n".join(map(json.dumps, records)))
    return path
