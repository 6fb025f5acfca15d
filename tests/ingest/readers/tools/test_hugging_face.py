import pytest

from tests.ingest.readers.tools.support import CALL, FILES, labels, load, read, refused


def test_pipeline_lists_give_probabilities(save):
    top_k = [{"label": "ham", "score": 0.25}, {"label": "spam", "score": 0.75}]
    zero_shot = {"sequence": "x", "labels": ["spam", "ham"], "scores": [0.75, 0.25]}
    for output in ({"label": "ham", "out": top_k}, {"out": [top_k]}, {"out": zero_shot}, zero_shot):
        columns, [row] = read(save([{"id": 1} | output]))
        cells = ("1", "spam", None, "0.75", "0.75", "0.25")
        names = (*CALL, "confidence", "p_spam", "p_ham")
        assert dict(zip(columns, row, strict=True)) == dict(zip(names, cells, strict=True))
    assert read(save([{"id": 1, "out": None}, {"id": 2, "out": top_k[1]}])) == (
        [*CALL, "confidence"],
        [("1", None, "no reply", None), ("2", "spam", None, "0.75")],
    )
    refused("has no ids", save([top_k]))
    refused("Multi-label", save([{"id": 1, "out": [top_k[1], {"label": "ham", "score": 0.9}]}]))


def test_a_flat_score_is_never_guessed(save):
    def flat(*pairs):
        return save([{"id": n, "label": a, "score": b} for n, (a, b) in enumerate(pairs)], True)

    assert load(flat(("spam", 0.9), ("ham", 0.2), ("spam", 0.1))) is None
    assert load(flat(("spam", 0.9), ("ham", 0.6), ("spam", 0.8))) is None
    path = flat(("spam", 0.9), ("ham", 0.8), ("spam", 0.6))
    refused("score_is: confidence", path)
    assert load(path, score_is="positive") is None
    columns, rows = read(path, score_is="confidence")
    assert (columns, rows[1]) == ([*CALL, "confidence"], ("1", "ham", None, "0.8"))


def test_one_logit_reads_as_two_once_the_other_label_is_named():
    def shares(name, **options):
        columns, rows = read(FILES / "hugging_face" / name, **options)
        assert [row[1] for row in rows] == ["ripe", "green", "ripe", "green"]
        return [float(row[columns.index("p_ripe")]) for row in rows]

    expected = pytest.approx([0.8, 0.25, 0.95, 0.1], abs=1e-3)
    assert shares("softmax.jsonl") == expected
    assert shares("sigmoid.jsonl", other_label="green") == expected
    assert shares("sigmoid_flat.jsonl", other_label="green") == expected
    path = FILES / "hugging_face/sigmoid.jsonl"
    refused("one logit.*`other_label`", path)
    refused("own label", path, other_label="Ripe")
    refused("has 2 labels", FILES / "hugging_face/softmax.jsonl", other_label="rotten")
    assert labels(path, score_is="confidence") == ["ripe"] * 4
