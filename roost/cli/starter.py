"""`roost starter`: write out a bot to start from.

Each file in roost/starters/ is a starter. Its name is the file's, and its first line describes it.
"""

import shlex
from pathlib import Path

import click

_FOLDER = Path(__file__).parents[1] / "starters"
_BOT_NAMES = {".py": "{}:play", ".js": "exec:node {}"}
_TRIAL = "Try it: roost arena piou-piou {} heuristic"
_TRIALS = {
    # A model's moves may cost money, so the trial is short.
    "llm": "Set ROOST_LLM_URL, ROOST_LLM_MODEL and any ROOST_LLM_KEY.\n"
    "Then try it: roost arena piou-piou {} random --games 2"
}
STARTERS = {file.stem: file for file in sorted(_FOLDER.iterdir()) if file.suffix in _BOT_NAMES}


def _listing() -> str:
    lines = [
        f"{name:12}" + file.read_text("utf-8").partition("\n")[0].strip('"/ ')
        for name, file in STARTERS.items()
    ]
    return "\b\nThe starters are:\n" + "\n".join(lines)


@click.command(epilog=_listing())
@click.argument("name", type=click.Choice(list(STARTERS), case_sensitive=False), metavar="STARTER")
@click.argument("path", required=False)
def command(name: str, path: str | None) -> None:
    """Write out a bot to start from.

    PATH is my_bot.py or my_bot.js unless given. A folder gets bot.py or bot.js, as a submission for
    `roost tournament`, and - prints the bot. No file is overwritten.
    """
    starter = STARTERS[name]
    if path == "-":
        click.echo(starter.read_text("utf-8"), nl=False)
        return
    target = Path(path or f"my_bot{starter.suffix}")
    try:
        if target.is_dir() or not target.suffix:
            target /= f"bot{starter.suffix}"
        target.parent.mkdir(parents=True, exist_ok=True)
        with target.open("xb") as file:
            file.write(starter.read_bytes())
    except OSError as error:
        cause = f"cannot write {target}: {error.strerror}"
        raise click.ClickException(f"{cause}; give another PATH") from None
    word = shlex.quote(str(target)) if starter.suffix != ".py" else target.with_suffix("")
    bot = shlex.quote(_BOT_NAMES[starter.suffix].format(word))
    trial = _TRIALS.get(name, _TRIAL).format(bot)
    click.echo(f"Wrote {target}. {trial}")
