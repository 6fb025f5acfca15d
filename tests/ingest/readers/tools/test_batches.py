from tests.ingest.readers.tools.support import CALL, FILES, labels, lines_of, load, read, refused


def test_openai_results_and_errors():
    assert read(FILES / "openai.jsonl") == (
        CALL,
        [
            ("007", "spam", None),
            ("blank", None, None),
            ("long", "sp", "cut off"),
            ("spent", None, "cut off"),
            ("filter", None, "filtered"),
            ("no", None, "refused"),
            ("tool", '{"label": "ham"}', None),
            ("r-ok", "ham", None),
            ("r-long", None, "cut off"),
            ("r-no", None, "refused"),
            ("r-tool", '{"label": "spam"}', None),
            ("r-failed", None, "error: server_error"),
        ],
    )
    errors = [("late", None, "expired"), ("bad", None, "error: HTTP 400")]
    assert read(FILES / "openai_errors.jsonl") == (CALL, errors)
    kept = read(FILES / "openai.jsonl", keep_cut_off=True)[1]
    assert kept[2:4] == [("long", "sp", None), ("spent", None, "cut off")]
    refused("holds no references", FILES / "openai.jsonl", "references")


def test_several_replies_need_a_choice(save):
    line = lines_of("openai.jsonl")[0]
    second = {"finish_reason": "stop", "message": {"content": "ham \ud83d"}}
    line["response"]["body"]["choices"].append(second)
    path = save([line], lines=True)
    refused("Set `choice`", path)
    refused("no reply 2", path, choice=2)
    assert read(path, choice=1)[1] == [("007", "ham \\ud83d", None)]


def test_anthropic_results_however_saved(save):
    expected = [
        ("late", None, "expired"),
        ("ok", "spam", None),
        ("tool", '{"label":"住宅"}', None),
        ("long", "sp", "cut off"),
        ("no", None, "refused"),
        ("paused", "ham", "stopped: pause_turn"),
        ("empty", None, "no reply"),
        ("off", None, "canceled"),
        ("bad", None, "error: overloaded_error"),
    ]
    results = lines_of("anthropic.jsonl")
    for path in (FILES / "anthropic.jsonl", save(results), save(results, True, "utf-16")):
        assert read(path) == (CALL, expected)
    loaded = load(FILES / "anthropic.jsonl")
    assert (loaded.tool, loaded.counted_in) == ("Anthropic batch", "line")


def test_text_before_a_server_tool_is_not_the_reply(save):
    assert labels(FILES / "anthropic_server_tool.jsonl")[:2] == ["ripe", "green"]
    line = lines_of("anthropic_server_tool.jsonl")[0]
    line["result"]["message"]["content"].append({"type": "text", "text": ", it says"})
    assert labels(save([line])) == ["ripe, it says"]

    def said(text):
        return {"type": "message", "content": [{"type": "output_text", "text": text}]}

    body = {"output": [said("Let me look"), {"type": "web_search_call"}, said("ripe")]}
    line = {"custom_id": "f0", "response": {"status_code": 200, "body": body}}
    assert labels(save([line])) == ["ripe"]
