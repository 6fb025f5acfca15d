"""The report's memory does not grow with the cells of the confusion matrix."""

from harness.folders import Folder
from harness.workloads import Workload


def test_a_matrix_of_many_cells_is_reported_under_a_memory_limit(tmp_path, monkeypatch):
    folder = Folder(Workload(60_000, n_classes=300, n_groups=1).write(tmp_path / "eval"))
    rows = "".join(f"i{i},c{i * i % 299}\n" for i in range(60_000))
    folder.write("predictions/m0.csv", f"item_id,label\n{rows}")
    monkeypatch.setenv("FOURCOUNTS_MEMORY_LIMIT", "400MB")
    monkeypatch.setenv("FOURCOUNTS_THREADS", "1")
    folder.cli("run")
    assert list(folder.root.rglob("report.html"))
