import pytest

from harness.folders import Folder
from tests.loop import sheet


@pytest.fixture(scope="session")
def played(tmp_path_factory):
    """The folder after its five days, and what each day's run said. Copy it to write."""
    folder, said = Folder(tmp_path_factory.mktemp("loop") / "eval"), []
    sheet.start(folder)
    for day in sheet.days():
        sheet.write(folder, day)
        said.append(folder.cli("run", "--note", day.note).stderr.splitlines())
    return folder, said
