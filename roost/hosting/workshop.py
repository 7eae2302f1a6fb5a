"""Turns a hosted ladder's submissions into programs that run in the sandbox."""

import shutil
import tempfile
from dataclasses import dataclass
from pathlib import Path

from roost.bots import BotNotLoaded
from roost.bots.programs import Program
from roost.bots.submissions import FORMS, main_file, program_of
from roost.client import Client
from roost.client.shapes import Submission
from roost.evidence.protocol.submissions import BadSubmission, digest_of, unpack


@dataclass(frozen=True)
class Workshop:
    """Keeps each submission in a folder that is named after its digest."""

    client: Client
    ladder_id: str
    folder: Path
    sandbox: tuple[str, ...]

    def program(self, submission: Submission) -> Program:
        """Return a submission's program, fetching it if need be. Raise `BotNotLoaded`."""
        digest = bytes.fromhex(submission["digest"]).hex()  # it must not name another folder
        folder = self.folder / "submissions" / digest
        if not folder.is_dir():
            packed = self.client.submission_zip(self.ladder_id, submission["id"])
            if digest_of(packed) != digest:
                raise BotNotLoaded("the server's copy of it does not have its digest")
            try:
                _write(unpack(packed), folder)
            except BadSubmission as error:
                raise BotNotLoaded(str(error)) from None
        if not (main := main_file(folder)):
            raise BotNotLoaded(f"it has no main file; it needs {FORMS}")
        program = program_of(main, within=folder)
        return program.wrapped(self.sandbox)


def _write(files: dict[str, bytes], folder: Path) -> None:
    """Write all the files or none. The sandbox's user must be able to read them."""
    folder.parent.mkdir(exist_ok=True)
    draft = Path(tempfile.mkdtemp(dir=folder.parent, prefix="."))
    try:
        for name, content in files.items():
            (draft / name).parent.mkdir(parents=True, exist_ok=True)
            (draft / name).write_bytes(content)
        for path in (draft, *draft.rglob("*")):
            path.chmod(0o755)
        draft.rename(folder)
    except OSError:
        if not folder.is_dir():  # else two entrants have handed in the same files
            raise
    finally:
        shutil.rmtree(draft, ignore_errors=True)
