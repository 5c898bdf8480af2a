"""A tiny file in each set's layout."""

import json

ROWS = [
    ["( in millions )", "2011", "2010", "2009"],
    ["net sales", "$ 946", "$ 811", "$ 700"],
    ["interest", "-84 ( 84 )", "2014", "-55 ( 55 )"],
    ["margin", "27% ( 27 % )", "25% ( 25 % )", "24% ( 24 % )"],
]


def write(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    lines = content if path.suffix == ".jsonl" else [content]
    path.write_text("\n".join(map(json.dumps, lines)))
    return path


def finqa(number, question, program=None, answer=None):
    labels = {"program": program, "exe_ans": answer} if program else {}
    return {
        "id": f"ABC/2011/page_1.pdf-{number}",
        "pre_text": ["the company 2019s results were as follows : ."],
        "post_text": ["."],
        "table": ROWS,
        "qa": {"question": question, **labels},
    }


FINQA = [
    finqa(1, "what was sales growth in 2011?", "subtract(946, 811), divide(#0, 811)", 0.16646),
    finqa(2, "what were average net sales?", "table_average(net sales, none)", 819.0),
    finqa(3, "what share of sales was interest in 2011?", "divide(84, 946)", 0.08879),
    finqa(4, "did sales rise in 2010?", "greater(811, 700)", "yes"),
]


def tatqa(uid, question, kind, answer, derivation="", scale=""):
    fields = {"answer": answer, "derivation": derivation, "answer_type": kind, "scale": scale}
    return {"uid": uid, "question": question, "answer_from": "table", **fields}


TATQA = [
    {
        "table": {
            "uid": "t",
            "table": [["", "2019", "2018"], ["Sales", "$1,946", "$1,811"], ["Rent", "40", "52"]],
        },
        "paragraphs": [{"order": 1, "text": "Results were as follows (in thousands):"}],
        "questions": [
            tatqa(
                "a", "What is the change in sales?", "arithmetic", 135, "1,946-1,811", "thousand"
            ),
            tatqa("b", "What is rent's growth?", "arithmetic", -23.08, "40/52 - 1", "percent"),
            tatqa("c", "What were sales in 2018?", "span", ["$1,811"], scale="thousand"),
            tatqa("d", "In which year was rent larger?", "span", ["2018"]),
            tatqa("e", "How many years did rent exceed 30?", "count", "2", "2019##2018"),
            tatqa("f", "Why did rent fall?", "span", ["we closed a store"]),
        ],
    }
]

MULTIHIERTT = [
    {
        "uid": uid,
        "paragraphs": ["Plan assets were as follows:", "## Table 0 ##"],
        "tables": [
            '<table><tr><td></td><td colspan="2">Pensions</td></tr>'
            "<tr><td></td><td>2004</td><td>2003</td></tr>"
            "<tr><td>Return</td><td>946</td><td>811</td></tr>"
            "<tr><td>Benefits paid</td><td>-30</td><td>-20</td></tr></table>"
        ],
        "qa": {"question": question, "answer": answer, "program": program},
    }
    for uid, question, answer, program in (
        ("a", "What is the sum of Return?", 1757.0, "add(946,811)"),
        ("b", "Which year is Return the most?", "2004", ""),
        ("c", "What were benefits paid in 2003?", "-20", ""),
    )
]


def hitab(folder):
    table = {
        "title": "cycling to work",
        "texts": [
            ["", "2016", "", "2021", ""],
            ["", "women", "men", "women", "men"],
            ["north", "4.5%", "6.5%", "5.0%", "7.5%"],
            ["south", "3.0%", "2.0%", "3.5%", "3.2%"],
        ],
        "merged_regions": [
            {"first_row": 0, "last_row": 0, "first_column": first, "last_column": first + 1}
            for first in (1, 3)
        ],
    }
    write(folder / "tables" / "raw" / "1.json", table)

    def sample(name, question, answer, aggregation, top, cells):
        links = {"top": top, "left": {"south": {"(3, 0)": "south"}}}
        quantities = {"[ANSWER]": cells} if cells else {}
        return {
            "id": name,
            "table_id": "1",
            "question": question,
            "answer": [answer],
            "aggregation": [aggregation],
            "linked_cells": {"entity_link": links, "quantity_link": quantities},
        }

    sexes = {
        "2021": {"(0, 3)": 2021.0},
        "men": {"(1, 4)": "men"},
        "[ANSWER]": {"(1, 3)": "women"},
    }
    pair = {"(3, 1)": 3.0, "(3, 2)": 2.0}
    return [
        sample(
            "a", "how many women cycled in the south in 2021?", 3.5, "none", {}, {"(3, 3)": 3.5}
        ),
        sample("b", "how many times as often did women cycle?", 1.5, "div", {}, pair),
        sample("c", "who cycled more in 2021, women or men?", "women", "pair-argmax", sexes, {}),
    ]
