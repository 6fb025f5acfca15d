import csv
import json
import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import jsonschema
import openpyxl
import pytest
import yaml
from click.testing import CliRunner

from fourcounts.base import settings_file
from fourcounts.cli import main
from fourcounts.ingest.settings import SourceSettings
from fourcounts.rubric.model import Rubric
from harness.folders import Folder
from tests.conftest import SHARED_DATA
from tests.generated_docs import DOCS, SCHEMAS, schemas

N = 60
IDS = [f"T{i}" for i in range(N)]
TRUTH = [("cat", "dog", "fox")[i % 3] for i in range(N)]
BITS = [i % 2 for i in range(N)]


def wrong(n, truth=TRUTH):
    """Answers of which the first n are wrong."""
    return [truth[i + 1] if i < n else label for i, label in enumerate(truth)]


def sheet(name, columns):
    Path(name).parent.mkdir(exist_ok=True)
    with Path(name).open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([columns, *zip(*columns.values(), strict=True)])


def fourcounts(line, status=0):
    result = CliRunner().invoke(main, shlex.split(line), catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result


def drafted(options):
    said = fourcounts(f"init eval {options}").stderr
    rubric = settings_file.load(Rubric, Path("eval/rubric.yaml"))
    return said, rubric, settings_file.load(SourceSettings, Path("eval/sources.yaml"))


def n_correct():
    folder = Folder(Path("eval"))
    folder.cli("run")
    return {row["model_version"]: row["n_correct"] for row in folder.query("FROM scorecard")}


def validate(path):
    schema = json.loads((SCHEMAS / f"{path.stem}.schema.json").read_text("utf-8"))
    jsonschema.validate(yaml.safe_load(path.read_text("utf-8")), schema)


@pytest.fixture(autouse=True)
def _work_in_a_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_one_sheet_with_no_id_and_awkward_text_runs_unedited():
    labels = ["no", "1.10", "C#", "O'Brien", "a|b", "住宅", "NA", "null", 'a: "b", [c]', "=1+1"]
    truth = labels * 6
    unsure = ["Unsure", *truth[1:]]
    models = {"GPT-4o": wrong(7, truth), "../x": wrong(2, truth), "no": unsure}
    sheet("s.csv", {"Gold": truth, **models, "Rater 2": truth, "Site: area": ["n", "s"] * 30})
    said, rubric, _ = drafted("--references s.csv")
    assert sorted(rubric.labels) == sorted(labels)
    assert (rubric.abstain, rubric.slices) == (["Unsure"], ["Site: area"])
    assert "not taken for a model's answers: Rater 2" in said
    assert n_correct() == {"GPT-4o": 53, "../x": 58, "no": 59}
    for path in Path("eval").glob("*.yaml"):
        validate(path)
        assert (path.parent / path.read_text("utf-8").splitlines()[0].split("=")[1]).is_file()
    assert set(yaml.safe_load(Path("eval/rubric.yaml").read_text("utf-8"))["labels"]) == {*labels}


def test_files_of_every_shape_run_unedited():
    sheet("gold.csv", {"": range(N), "Ticket": IDS, "Animal": TRUTH, "split": ["A", "B"] * 30})
    sheet("a/out.csv", {"": range(N), "key": IDS[::-1], "y_pred": wrong(1)[::-1]})
    sheet("b/out.csv", {"ticket": IDS, "label": TRUTH, "mine": wrong(2), "model": ["m"] * N})
    sheet("c.csv", {"id": IDS, "label": wrong(3), "confidence": range(N), "p_value": [7] * N})
    long = {"model": ["x"] * N + ["y"] * N, "label": wrong(4) + wrong(5)}
    sheet("long.csv", {"item_id": IDS * 2, **long})
    sheet("p.csv", {"id": IDS, **{f"p_{x}": [int(x == y) for y in wrong(6)] for x in TRUTH[:3]}})
    replies = [json.dumps({"why": "fur", "animal": label}) for label in wrong(7)]
    sheet("reply.csv", {"id": IDS, "output": replies})
    files = "gold.csv a/out.csv b/out.csv c.csv --predictions=long.csv p.csv reply.csv"
    said, _, _ = drafted(f"--references gold.csv --predictions {files}")
    assert "`split` is not used" in said
    assert "`confidence` is not used" in said
    expected = {"a-out": 59, "b-out": 58, "c": 57, "x": 56, "y": 55, "p": 54, "reply": 53}
    assert n_correct() == expected


@pytest.mark.parametrize(
    ("references", "predictions", "flag", "answer"),
    [
        ({"id": IDS, "gold": TRUTH, "truth": TRUTH, "m": TRUTH}, None, "--reference", "truth"),
        ({"id": IDS, "a": TRUTH, "b": wrong(3)}, None, "--reference", "a"),
        ({"id": IDS, "gold": BITS, "a": BITS, "paid": BITS}, None, "--predicted", "a"),
        ({"id": IDS[:30] * 2, "gold": TRUTH, "m": wrong(3)}, None, "--id", "(row)"),
        ({"index": range(N), "gold": TRUTH}, {"index": range(N), "pred": TRUTH}, "--id", None),
        ({"id": IDS, "gold": TRUTH}, {"n": range(N), "pred": TRUTH}, "--prediction-id", "n"),
        (
            {"id": IDS, "gold": TRUTH},
            {"id": IDS, "label": TRUTH, "pred": BITS},
            "--predicted",
            "label",
        ),
        ({"id": IDS, "gold": ["a", "b"] * 30}, {"id": IDS, "score": [0.3] * N}, "--positive", "b"),
    ],
)
def test_it_stops_where_it_cannot_tell(references, predictions, flag, answer):
    sheet("r.csv", references)
    sheet("p.csv", predictions or references)
    line = f"init eval --references r.csv {'--predictions p.csv' * bool(predictions)}"
    said = fourcounts(line, status=2).stderr
    assert f"Say which with {flag} " in said
    assert not Path("eval").exists()
    if answer:
        assert f"\n  {answer}" in said
        fourcounts(f"{line} {flag} '{answer}'")


@pytest.mark.skipif(os.name != "posix", reason="needs a pseudo-terminal")
def test_it_asks_on_a_terminal():
    sheet("s.csv", {"id": IDS, "a": BITS, "b": BITS, "c": BITS, "d": BITS})
    keyboard, terminal = os.openpty()
    os.write(keyboard, b"9\n2\n1, 3\n")
    command = [sys.executable, "-m", "fourcounts", "init", "eval", "--references", "s.csv"]
    subprocess.run(command, stdin=terminal, stdout=terminal, stderr=terminal, timeout=120)
    os.close(keyboard)
    os.close(terminal)
    sources = settings_file.load(SourceSettings, Path("eval/sources.yaml"))
    assert sources.references["v1"].columns["label"] == "b"
    assert list(sources.predictions) == ["a", "d"]


def test_a_score_is_told_from_a_confidence():
    sheet("r.csv", {"id": IDS, "y_true": BITS})
    rising = [0.1 + 0.6 * bit + i / 1000 for i, bit in enumerate(BITS)]
    sheet("rising.csv", {"id": IDS, "y_pred": BITS, "y_prob": rising})
    sheet(
        "sure.csv", {"id": IDS, "label": wrong(2, BITS), "score": [0.6 + i / 200 for i in range(N)]}
    )
    sheet("alone.csv", {"id": IDS, "proba": rising})
    _, rubric, sources = drafted("--references r.csv --predictions rising.csv sure.csv alone.csv")
    assert rubric.positive == "1"
    assert sources.predictions["rising"].columns["score"] == "y_prob"
    assert sources.predictions["sure"].columns == {"item_id": "id", "confidence": "score"}
    assert sources.predictions["alone"].threshold.fixed == 0.5


def test_a_unit_is_offered_and_every_commented_key_is_valid():
    columns = {"id": IDS, "Customer": [i // 3 for i in range(N)], "Part": ["train", "test"] * 30}
    sheet("s.csv", {**columns, "label": ["Can't tell", *TRUTH[1:]], "llm": wrong(3)})
    said, rubric, sources = drafted("--references s.csv --predictions s.csv")
    assert (rubric.unit, rubric.unanswerable) == (None, ["Can't tell"])
    assert sources.references["v1"].columns["split"] == "Part"
    assert "30 test rows will be held back" in said
    path = Path("eval/rubric.yaml")
    text = path.read_text("utf-8")
    assert "60 rows share 20 values" in text
    path.write_text(re.sub(r"(?m)^# (?=[a-z]+:( |$)|  )", "", text), "utf-8")
    rubric = settings_file.load(Rubric, path)
    assert rubric.unit == "Customer"
    assert all((rubric.costs, rubric.buckets, rubric.gates, rubric.weightings))


def test_it_overwrites_nothing_and_names_slips():
    sheet("s.csv", {"id": IDS, "gold": TRUTH, "pred": TRUTH})
    line = "init eval --references s.csv"
    assert "Did you mean `pred`?" in fourcounts(f"{line} --predicted perd", 2).stderr
    assert "already the references'" in fourcounts(f"{line} --predicted gold", 2).stderr
    assert "no such file" in fourcounts(f"{line} --predictions gone.csv", 2).stderr
    mine = Folder(Path("eval")).write("sources.yaml", "# mine")
    assert "overwrites nothing" in fourcounts(line, 2).stderr
    assert list(Path("eval").iterdir()) == [mine]
    assert mine.read_text() == "# mine"


def test_schemas_are_current():
    assert all(path.read_text("utf-8") == text for path, text in schemas().items()), "make docs"


def test_schemas_take_real_settings():
    paths = list((SCHEMAS.parent / "actions" / "examples").glob("*.yaml"))
    for name in ("cifar10", "imdb", "llmbar", "xstest"):
        paths += SHARED_DATA.glob(f"{name}/rubric.yaml")
    texts = [path.read_text("utf-8") for path in paths]
    assert texts
    for text in (*texts, "version: 1.1\nlabels: [4, true]\nslices: one\nbuckets:\n"):
        validate(Folder(Path()).write("rubric.yaml", text))
    for path in SHARED_DATA.glob("*/sources.yaml"):
        validate(path)


@pytest.mark.parametrize("text", ["lables: [a, b]", "labels: a", "labels: [a, b]\nmissing: drop"])
def test_schemas_refuse_slips(text):
    with pytest.raises(jsonschema.ValidationError):
        validate(Folder(Path()).write("rubric.yaml", f"version: 1\n{text}"))


def test_the_tutorial_ends_in_a_release():
    script = "".join(re.findall(r"(?s)```sh\n(.*?)```", (DOCS / "tutorial.md").read_text("utf-8")))
    for step in re.finditer(r"(?s)(?P<line>[^\n]+?)(?: <<'END'\n(?P<input>.*?)END)?\n", script):
        if step["input"]:
            line = step["line"].replace("python", shlex.quote(sys.executable))
            subprocess.run(line, shell=True, input=step["input"], text=True, check=True)
        else:
            for command in step["line"].split(" && "):
                fourcounts(command.removeprefix("fourcounts "))
    promoted = Folder(Path("tickets")).query("SELECT model_version FROM models WHERE is_promoted")
    assert promoted == [{"model_version": "new"}]


def test_a_batch_file_needs_no_columns():
    sheet("r.csv", {"Ticket": IDS, "gold": TRUTH, "unanswerable": ["no"] * N})
    with Path("batch.jsonl").open("w") as file:
        for key, label in zip(IDS, wrong(4), strict=True):
            choice = {"message": {"role": "assistant", "content": label}, "finish_reason": "stop"}
            body = {"object": "chat.completion", "choices": [choice]}
            response = {"status_code": 200, "body": body}
            print(json.dumps({"custom_id": key, "response": response, "error": None}), file=file)
    _, _, sources = drafted("--references r.csv --predictions batch.jsonl")
    assert sources.references["v1"].columns == {"item_id": "Ticket", "label": "gold"}
    assert sources.predictions["batch"].columns == {}


def test_a_workbook_keeps_its_headers_spelling_and_loses_its_totals():
    book = openpyxl.Workbook()
    book.active.append(["Ticket", "Verified", "GPT-4o Prompt"])
    for row in [*zip(IDS, TRUTH, wrong(6), strict=True), (), ("Total", 60, 60), ("Mean:", "90%")]:
        book.active.append(row)
    book.save("sheet.xlsx")
    said, rubric, sources = drafted("--references sheet.xlsx")
    assert (rubric.labels, list(sources.predictions)) == (["cat", "dog", "fox"], ["GPT-4o Prompt"])
    assert "left out: Total (row 63), Mean: (row 64)" in said


@pytest.mark.parametrize(
    ("last", "n_items"),
    [("Total,1,1", 4), (",Total,3", 4), ("mean,mean,1", 5), ("total recall x,1,1", 5)],
)
def test_only_a_lone_word_over_figures_is_a_total(last, n_items):
    Path("s.csv").write_text(f"id,gold,pred\na,0,0\nb,1,1\nc,0,1\nd,1,1\n{last}\n", "utf-8")
    assert f"s.csv, {n_items} rows" in drafted("--references s.csv")[0]


def test_a_last_label_that_is_a_word_for_totals_stays():
    sheet("s.csv", {"gold": ["sum", "count", "sum"], "id": [1, 2, 3]})
    sheet("m.csv", {"id": [1, 2, 3], "label": ["sum"] * 3})
    assert "s.csv, 3 rows" in drafted("--references s.csv --predictions m.csv")[0]


def test_folders_of_batches_and_tools_outputs_run_as_drafted():
    outputs = Path(__file__).parents[1] / "ingest" / "readers" / "tool_outputs"
    sheet("gold/1.csv", {"id": ["007", "tool", "long", "late"], "label": ["spam"] * 4})
    sheet("gold/2.csv", {"id": ["r-ok", "blank", "no", "bad"], "label": ["ham"] * 4})
    Path("gpt-4.1").mkdir()
    for name in ("openai.jsonl", "openai_errors.jsonl"):
        shutil.copy(outputs / name, "gpt-4.1")
    _, rubric, _ = drafted("--references gold --predictions gpt-4.1")
    assert (rubric.labels, n_correct()) == (["ham", "spam"], {"gpt-4.1": 2})
    said = fourcounts("init -p apart --references gold --predictions gpt-4.1/openai_errors.jsonl")
    assert "every call in it failed" in said.stderr


def test_one_log_gives_both_sides_once_its_scorer_is_chosen():
    shutil.copy(
        Path(__file__).parents[1] / "ingest" / "readers" / "tool_outputs" / "spam.eval", "."
    )
    assert "--set KEY=VALUE" in fourcounts("init eval --references spam.eval", 2).stderr
    sources = drafted("--references spam.eval --set scorer=answer")[2]
    assert sources.predictions["spam"].scorer == "answer"
    scored = fourcounts("score spam.eval --set scorer=answer")
    assert "1 of 4" in scored.stdout
    assert "2 items with no prediction: t3; t4." in scored.stderr
