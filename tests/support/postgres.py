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


def pgbouncer():
    return shutil.which("pgbouncer") or shutil.which("/usr/sbin/pgbouncer")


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
    """With a `primary`, it is that server's standby."""

    def __init__(self, log, primary=None):
        self.folder, self.port = data_folder(), free_port()
        if primary:
            set_up = ["pg_basebackup", "-d", primary.url(), "-R", "--no-sync", "-c", "fast"]
        else:
            set_up = ["initdb", "-U", "roost", "-A", "trust", "-N", "--no-locale", "-E", "UTF8"]
        command = as_postgres(programs() / set_up[0], "-D", self.folder, *set_up[1:])
        subprocess.run(command, check=True, capture_output=True, cwd=self.folder)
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

    def new_database(self, options=""):
        self.run(f"CREATE DATABASE {(name := f'database{next(_numbers)}')} {options}")
        return self.url(name)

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


class PgBouncer(Process):
    """A pooler in transaction mode, whose clients share two connections to `server`."""

    def __init__(self, server, log):
        self.folder, self.port = data_folder(), free_port()
        (settings := self.folder / "pgbouncer.ini").write_text(
            f"[databases]\n* = host=127.0.0.1 port={server.port} user=roost\n"
            f"[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = {self.port}\nunix_socket_dir =\n"
            "auth_type = any\npool_mode = transaction\ndefault_pool_size = 2\n"
            "server_round_robin = 1\n"
        )
        super().__init__(as_postgres(pgbouncer(), settings), log)

    def is_ready(self):
        return "process up" in self.log.read_text()

    def __exit__(self, *_):
        self.kill()
        shutil.rmtree(self.folder)
