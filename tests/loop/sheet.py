"""A synthetic sheet of 150 filings over five days, and its figures by plain counting."""

import csv
import random
from dataclasses import dataclass

LABELS = ["single_family", "townhome", "multifamily"]
RUBRIC = """
    version: 1
    labels: [single_family, townhome, multifamily]
    buckets: {for_sale: [single_family, townhome]}
    costs: {cross_bucket: 10, within_bucket: 1}
    slices: [county]
    show_columns: [text]
"""
SOURCES = """
    references: {v1: {path: sheet.csv, columns: {item_id: id, label: gold}}}
    predictions: {llm: {path: sheet.csv, columns: {item_id: id, label: llm}}}
"""
IDS = [f"F{i:03}" for i in range(150)]


@dataclass(frozen=True)
class Day:
    gold: dict
    said: dict
    note: str


def other(label, step=1):
    return LABELS[(LABELS.index(label) + step) % 3]


def days():
    """Labels are corrected on the second day and the fourth, and two items keep flipping."""
    draw = random.Random(7)
    gold = {item: draw.choice(LABELS) for item in IDS}
    said = gold | {item: other(gold[item], draw.choice([1, 2])) for item in IDS[:45]}
    found = [Day(gold, said, "first try")]

    def then(note, *, fixes=(), breaks=(), agrees=(), disagrees=()):
        last = found[-1]
        gold = last.gold | {item: last.said[item] for item in agrees}
        gold |= {item: other(gold[item]) for item in disagrees}
        said = last.said | {item: gold[item] for item in fixes}
        found.append(Day(gold, said | {item: other(gold[item], 2) for item in breaks}, note))

    then("shorter", breaks=IDS[100:102], agrees=IDS[:8])
    then("define townhome", fixes=[*IDS[10:35], *IDS[100:102]], breaks=IDS[110:111])
    then("two examples", fixes=IDS[35:38], breaks=IDS[100:102], disagrees=[IDS[0], IDS[120]])
    then("no preamble", fixes=IDS[100:101], breaks=IDS[125:150])
    return found


def county(item):
    return "Ash" if int(item[1:]) % 2 else "Elm"


def text(item):
    return f"Permit {item} for a building whose description runs past the edge of a narrow screen"


def write(folder, day):
    with folder.write("sheet.csv", "").open("w", newline="", encoding="utf-8") as file:
        rows = [(i, text(i), county(i), day.gold[i], day.said[i]) for i in IDS]
        csv.writer(file).writerows([("id", "text", "county", "gold", "llm"), *rows])


def start(folder):
    folder.write("rubric.yaml", RUBRIC)
    folder.write("sources.yaml", SOURCES)


def accuracy(gold, said):
    return sum(gold[item] == said[item] for item in IDS) / len(IDS)


def costs(gold, said):
    def cost(truth, answer):
        return 0 if truth == answer else 10 if "multifamily" in (truth, answer) else 1

    return [cost(gold[item], said[item]) for item in IDS]


def moves(gold, before, after):
    """What was fixed, and what broke."""
    fixed = sum(before[item] != gold[item] == after[item] for item in IDS)
    return fixed, sum(before[item] == gold[item] != after[item] for item in IDS)


def edits(before, after):
    return {item: (before[item], after[item]) for item in IDS if before[item] != after[item]}
