"""`roost ladder`, a group of commands. Each is in the module of its subject."""

import click

from roost.cli.ladder import disputes, downloading, hosting, running, submissions, viewing


@click.group(
    commands=[
        hosting.create,
        viewing.list_ladders,
        viewing.show,
        downloading.download,
        hosting.invitations,
        submissions.list_submissions,
        running.run,
        hosting.edit,
        hosting.pause,
        hosting.resume,
        hosting.remove,
        hosting.stop,
        disputes.list_disputes,
        disputes.rule,
    ]
)
def command() -> None:
    """Create, watch and run ladders on a server. LADDER is a ladder's id, or a link to it."""
