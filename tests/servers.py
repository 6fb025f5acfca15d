"""A PostgreSQL server and an S3-compatible one, on loopback and with made-up keys.

`python -m tests.servers` starts both for a trial by hand, and prints the variables to set.
"""

import contextlib
import logging
import os
import pwd
import shutil
import signal
import subprocess
import tempfile
import threading
from pathlib import Path

from tests.support import free_port, started, wait_for

USER, PASSWORD = "team", "made-up p@ss/w0rd%41"
KEY, SECRET = "MADEUPKEY0123456789", "made/up+secret0123456789"


def postgres_programs():
    """The folder that holds them, or None."""
    found = [shutil.which("initdb"), *sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"))]
    return next((Path(path).resolve().parent for path in found if path), None)


@contextlib.contextmanager
def postgres():
    """Yields the port of a new server, whose database `postgres` belongs to USER."""
    programs, port = postgres_programs(), str(free_port())
    with tempfile.TemporaryDirectory() as home:  # pytest's folders are closed to other users
        options = {"cwd": home}
        if os.geteuid() == 0:  # PostgreSQL refuses to run as root
            nobody = pwd.getpwnam("nobody")
            os.chown(home, nobody.pw_uid, nobody.pw_gid)
            options |= {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}
        Path(home, "password").write_text(PASSWORD, "utf-8")
        create = [programs / "initdb", "-D", "data", "-U", USER, "-E", "UTF8", "-N"]
        create += ["-A", "scram-sha-256", "--pwfile", "password"]
        subprocess.run(create, check=True, capture_output=True, **options)
        serve = [programs / "postgres", "-D", "data", "-F", "-k", "", "-h", "127.0.0.1", "-p", port]
        log = Path(home, "log")
        with started(serve, log, **options) as process:
            ask = [programs / "pg_isready", "-q", "-U", USER, "-h", "127.0.0.1", "-p", port]
            wait_for(lambda: subprocess.run(ask, check=False).returncode == 0, log.read_text, 0.1)
            try:
                yield int(port)
            finally:
                process.send_signal(signal.SIGINT)  # which does not wait for clients to leave


class S3:
    """moto's server behind a gate, which checks the key, counts requests and can misbehave."""

    def __init__(self):
        import boto3
        from moto.server import DomainDispatcherApplication, create_backend_app
        from werkzeug.serving import make_server

        logging.getLogger("werkzeug").setLevel(logging.ERROR)
        self._moto = DomainDispatcherApplication(create_backend_app)
        self.server = make_server("127.0.0.1", 0, self._answer, threaded=True)
        self.url = f"http://127.0.0.1:{self.server.port}"
        self.downloads = []
        self.before = None  # called with each request; may return an error's status and code
        self.variables = {
            "AWS_ENDPOINT_URL": self.url,
            "AWS_ACCESS_KEY_ID": KEY,
            "AWS_SECRET_ACCESS_KEY": SECRET,
            "AWS_DEFAULT_REGION": "us-east-1",
            "AWS_EC2_METADATA_DISABLED": "true",
        }
        os.environ["AWS_EC2_METADATA_DISABLED"] = "true"
        keys = {"aws_access_key_id": KEY, "aws_secret_access_key": SECRET}
        self.client = boto3.client("s3", "us-east-1", endpoint_url=self.url, **keys)

    def _answer(self, environ, respond):
        from werkzeug import Request, Response

        request = Request(environ, shallow=True)
        given = request.headers.get("Authorization", "").partition("=")[2].partition("/")[0]
        fault = (
            (403, "InvalidAccessKeyId") if given != KEY else self.before and self.before(request)
        )
        if fault:
            said = f"<Error><Code>{fault[1]}</Code><Message>Not for {given}</Message></Error>"
            return Response(said, fault[0])(environ, respond)
        if request.method == "GET" and "/" in request.path.strip("/"):
            self.downloads.append(request.path)
        return self._moto(environ, respond)


@contextlib.contextmanager
def s3():
    store = S3()
    threading.Thread(target=store.server.serve_forever, daemon=True).start()
    try:
        yield store
    finally:
        store.server.shutdown()


def main():
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with contextlib.suppress(KeyboardInterrupt), postgres() as port, s3() as store:
        store.client.create_bucket(Bucket="evals")
        libpq = {"PGHOST": "127.0.0.1", "PGPORT": port, "PGUSER": USER, "PGPASSWORD": PASSWORD}
        for name, value in (store.variables | libpq | {"PGDATABASE": "postgres"}).items():
            print(f"export {name}='{value}'")
        print(f"# Bucket: s3://evals. Database: postgresql://{USER}@127.0.0.1:{port}/postgres")
        print(f"# Ctrl-C, or `kill {os.getpid()}`, stops both and deletes their data.", flush=True)
        signal.pause()


if __name__ == "__main__":
    main()
