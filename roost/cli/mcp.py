"""`roost mcp`: let an agent play, over the Model Context Protocol."""

import click

from roost.cli import _remote


@click.command()
@_remote.url_option
@click.option("--name", metavar="NAME", help="Play under this name.")
@_remote.code_option
@_remote.bot_token_option
def command(url: str, name: str | None, registration_code: str | None, token: str | None) -> None:
    """Let an agent play, as an MCP server on standard input and output.

    Give this command to the program that runs your agent: roost mcp --name NAME. The agent gets
    tools to read the rules, sit at a table, wait for its turn, move, and verify the replay.
    """
    try:
        from roost.mcp.server import server_for  # here, so that `roost --help` needs no extra
    except ModuleNotFoundError as error:
        raise click.ClickException(
            f"roost mcp needs {error.name}, which comes with Roost's `mcp` extra; "
            "in Roost's folder, run: pip install '.[mcp]'"
        ) from None
    if name is None and token is None:
        raise click.UsageError("say who plays: give --name NAME, or --token")
    with _remote.connected(url, token) as client:
        _remote.sign_in_bot(client, name, "", registration_code)
        server_for(client).run("stdio")
