import json

import pytest


@pytest.fixture
def save(tmp_path):
    def write(value, lines=False, encoding="utf-8"):
        path = tmp_path / ("f.jsonl" if lines else "f.json")
        text = "\n".join(map(json.dumps, value)) if lines else json.dumps(value, indent=1)
        path.write_text(text, encoding=encoding)
        return path

    return write
