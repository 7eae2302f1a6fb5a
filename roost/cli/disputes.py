"""`roost disputes`."""

import click

from domain.errors import TooNew
from domain.log.schema import validation_error
from roost.cli import _store
from roost.cli._dispute_text import print_disputes
from service.bootstrap import Service
from service.disputes.report import Dispute, DisputeOutcome, reports
from service.errors import CorruptLog


@click.command("disputes")
@click.argument("dispute_id", metavar="[ID]", required=False)
@click.option("--uphold", metavar="REASON", help="Close it as upheld; a ladder voids the game.")
@click.option("--reject", metavar="REASON", help="Close it as rejected.")
@click.option("--all", "everything", is_flag=True, help="List closed disputes too.")
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
@_store.uses_store
def command(
    dispute_id: str | None,
    uphold: str | None,
    reject: str | None,
    everything: bool,
    as_json: bool,
    store: _store.StoreFlags,
) -> None:
    """List the open disputes; or show the one of that ID, or close it."""
    verdicts: dict[DisputeOutcome, str | None] = {"upheld": uphold, "rejected": reject}
    rulings = {status: reason for status, reason in verdicts.items() if reason is not None}
    if rulings and (
        len(rulings) > 1 or not dispute_id or not all(map(str.strip, rulings.values()))
    ):
        raise click.UsageError("to close a dispute, give its ID and --uphold or --reject a reason")
    if any(validation_error(reason, str, "") for reason in rulings.values()):
        raise click.UsageError("the reason is not UTF-8 text; check your terminal's encoding")
    with store.opened() as service:
        if dispute_id:
            for status, reason in rulings.items():
                service.disputes.close(dispute_id, status, reason)
            found = [service.disputes.find(dispute_id)]
        else:
            found = _list_disputes(service, everything)
    print_disputes(found, in_full=bool(dispute_id), with_closed=everything, as_json=as_json)


def _list_disputes(service: Service, everything: bool) -> list[Dispute]:
    found = []
    for game_id in service.store.disputes.disputed_games(only_open=not everything):
        try:
            if log := service.store.games.load(game_id):
                found += reports(service.disputes.of_game(log))
        except (CorruptLog, TooNew) as error:
            _store.say(f"Warning: {error}, and it is disputed.")
    return [dispute for dispute in found if everything or dispute["status"] == "open"]
