"""A real PostgreSQL for tests, on loopback, from the programs that Debian installs."""

import itertools
import os
import shutil
import signal
import subprocess
import tempfile
from pathlib import Path

import psycopg

from tests.support.processes import Process, free_port

_numbers = itertools.count()


def programs():
    """The folder that has `initdb` and `postgres`, or None."""
    on_path = shutil.which("initdb")
    debian = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"))
    return next((Path(found).resolve().parent for found in (on_path, *debian) if found), None)


def as_postgres(*command):
    """PostgreSQL refuses to run as root."""
    other_user = ["setpriv", "--reuid=postgres", "--regid=postgres", "--clear-groups"]
    return [*(other_user if os.getuid() == 0 else []), *map(str, command)]


def data_folder():
    """A new folder that PostgreSQL's user can reach, which pytest's own are not."""
    folder = Path(tempfile.mkdtemp(prefix="roost-postgres-"))
    if os.getuid() == 0:
        shutil.chown(folder, "postgres")
    return folder


class Postgres(Process):
    def __init__(self, log):
        self.folder, self.port = data_folder(), free_port()
        set_up = ["-U", "roost", "--auth", "trust", "--no-sync", "--no-locale", "-E", "UTF8"]
        initdb = as_postgres(programs() / "initdb", "-D", self.folder, *set_up)
        subprocess.run(initdb, check=True, capture_output=True, cwd=self.folder)
        place = ["-D", self.folder, "-h", "127.0.0.1", "-p", self.port, "-k", ""]
        super().__init__(as_postgres(programs() / "postgres", *place), log)

    def url(self, database="postgres"):
        return f"postgresql://roost@127.0.0.1:{self.port}/{database}"

    def run(self, statement, values=None):
        """The number of rows that it gave."""
        with psycopg.connect(self.url(), autocommit=True, connect_timeout=5) as connection:
            return connection.execute(statement, values).rowcount

    def new_archive(self):
        """The URL of an empty schema, which is much quicker to make than a database."""
        self.run(f"CREATE SCHEMA {(schema := f'archive{next(_numbers)}')}")
        return f"{self.url()}?options=-csearch_path%3D{schema}"

    def is_ready(self):
        try:
            self.run("SELECT 1")
        except psycopg.OperationalError:
            return False
        return True

    def stop(self, number=signal.SIGINT):
        """SIGINT does not wait for clients. SIGQUIT ends every process at once, like a crash."""
        return super().stop(number)

    def __exit__(self, *_):
        self.stop()
        shutil.rmtree(self.folder)
