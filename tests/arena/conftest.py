import pytest

from roost.bots.isolated import RunOptions, isolated_bot
from roost.bots.programs import program_for


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """A user's folder and home. Calling it writes files there."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("ROOST_HOME", str(tmp_path / "home"))

    def write(files):
        for name, text in files.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(text)

    return write


@pytest.fixture
def start(folder):
    """Makes a bot, and gathers its standard error in `bot.errors`."""
    bots = []

    def make(spec, source=None, seconds=60):
        folder({"bot.py": source} if source else {})
        errors = bytearray()
        bots.append(isolated_bot(program_for(spec), RunOptions(seconds, errors.extend)))
        bots[-1].errors = errors
        return bots[-1]

    yield make
    for bot in bots:
        bot.stop()
