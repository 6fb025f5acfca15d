"""An evaluation folder, driven as a user would drive it."""

import json
import shutil
import textwrap

import duckdb
from click.testing import CliRunner

from fourcounts.base.database import rows
from fourcounts.build import runner
from fourcounts.cli import main
from fourcounts.sql import literal


class Folder:
    def __init__(self, root):
        self.root = root
        self.warehouse = root / "warehouse" / "warehouse.duckdb"
        root.mkdir(parents=True, exist_ok=True)

    def write(self, relative, text):
        path = self.root / relative
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(textwrap.dedent(text).lstrip("\n"), "utf-8")
        return path

    def edit(self, relative, old, new):
        path = self.root / relative
        text = path.read_text("utf-8")
        assert old in text
        path.write_text(text.replace(old, new, 1), "utf-8")

    def copy(self, root):
        return Folder(shutil.copytree(self.root, root))

    def cli(self, *arguments, status=0, input=None, dagster=False):
        """Runs a command in this process, and holds it to an exit status unless that is None.

        Without `dagster`, a run goes through the same stages but is not recorded.
        """
        command = [*map(str, arguments), "-p", str(self.root)]
        result = CliRunner().invoke(
            main, command, input=input, obj=None if dagster else runner.run, catch_exceptions=False
        )
        assert status in (None, result.exit_code), result.output
        return result

    def json(self, *arguments, status=0):
        return json.loads(self.cli(*arguments, "--format", "json", status=status).stdout)

    def page(self):
        """The report, drawn anew."""
        path = self.root.parent / f"{self.root.name}.html"
        self.cli("report", "--output", path)
        return path.read_text("utf-8")

    def query(self, statement):
        """Rows as dicts, read as any DuckDB client would read them."""
        with duckdb.connect() as con:
            con.execute(f"ATTACH {literal(str(self.warehouse))} AS w (READ_ONLY); USE w")
            return rows(con, statement)
