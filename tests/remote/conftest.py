import os
import uuid

import pytest
import sqlalchemy as sa

from tests import servers


@pytest.fixture(autouse=True)
def no_real_settings(monkeypatch):
    for name in [name for name in os.environ if name.startswith(("AWS_", "PG", "FSSPEC_"))]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("AWS_EC2_METADATA_DISABLED", "true")
    for name in ("AWS_CONFIG_FILE", "AWS_SHARED_CREDENTIALS_FILE"):
        monkeypatch.setenv(name, os.devnull)


@pytest.fixture(scope="session")
def s3_server():
    with servers.s3() as server:
        yield server


@pytest.fixture(scope="session")
def postgres_port():
    if not servers.postgres_programs():
        pytest.skip("PostgreSQL is not installed")
    with servers.postgres() as port:
        yield port


class Bucket:
    def __init__(self, server):
        self.server, self.name = server, f"b{uuid.uuid4().hex[:8]}"
        self.url = f"s3://{self.name}"
        server.client.create_bucket(Bucket=self.name)

    def put(self, key, text):
        self.server.client.put_object(Bucket=self.name, Key=key, Body=text.encode())

    def get(self, key):
        return self.server.client.get_object(Bucket=self.name, Key=key)["Body"].read()

    def delete(self, key):
        self.server.client.delete_object(Bucket=self.name, Key=key)

    def downloads(self):
        """The keys that were downloaded since the last call."""
        found, self.server.downloads = self.server.downloads, []
        return [path.removeprefix(f"/{self.name}/") for path in found]


@pytest.fixture
def bucket(s3_server, no_real_settings, monkeypatch):
    for name, value in s3_server.variables.items():
        monkeypatch.setenv(name, value)
    s3_server.before, s3_server.downloads = None, []
    return Bucket(s3_server)


class Database:
    """A new one. `url` is as sources.yaml would give it, for the driver of the extra."""

    def __init__(self, port):
        self.port, name = port, f"d{uuid.uuid4().hex[:8]}"
        own = sa.URL.create(
            "postgresql+psycopg2", servers.USER, servers.PASSWORD, "127.0.0.1", port
        )
        first = sa.create_engine(own.set(database="postgres"), poolclass=sa.NullPool)
        with first.connect().execution_options(isolation_level="AUTOCOMMIT") as connection:
            connection.exec_driver_sql(f"CREATE DATABASE {name}")
        self.engine = sa.create_engine(own.set(database=name))
        self.url = f"postgresql+pg8000://{servers.USER}:${{DB_PASSWORD}}@127.0.0.1:{port}/{name}"

    def sql(self, statement):
        with self.engine.begin() as connection:
            result = connection.execution_options(no_parameters=True).exec_driver_sql(statement)
            return [tuple(row) for row in result] if result.returns_rows else None


@pytest.fixture
def database(postgres_port, monkeypatch):
    monkeypatch.setenv("DB_PASSWORD", servers.PASSWORD)
    made = Database(postgres_port)
    yield made
    made.engine.dispose()
