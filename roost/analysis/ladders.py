"""Which games of a downloaded ladder count, and what its standings call their seats."""

from collections.abc import Mapping, Sequence
from typing import Any

from domain.errors import TooNew
from domain.ladders.state import Ladder
from domain.names import ALIAS
from domain.text import escape_controls
from roost.evidence.standings.aliases import Aliases
from roost.evidence.standings.detail import detail
from roost.evidence.verifier.files.sources import Unreadable, display_name
from roost.evidence.verifier.ladder.aliases import aliases_in
from roost.evidence.verifier.ladder.findings import Findings
from roost.evidence.verifier.ladder.folder import read_download
from roost.evidence.verifier.ladder.log import fold_records


class DownloadedLadder:
    """A ladder's folder. Making one raises `Unreadable` if its log cannot be used."""

    def __init__(self, folder: str) -> None:
        download, found = read_download(folder), Findings()
        try:
            folded = fold_records(download, found)
        except TooNew as error:
            raise Unreadable(f"{display_name(folder)}: {error}") from None
        if not folded:
            problem = escape_controls(found.problems[0]["detail"])
            raise Unreadable(f"{display_name(folder)}: the ladder's log is not sound: {problem}")
        self._ladder, records = folded
        aliases = Aliases(_aliases(records, download.shown), key=str)
        self._rows = aliases.rows(self._ladder.rows.values())

    def leaves_out(self, game_id: str) -> bool:
        """Say whether a game is one of the ladder's that was voided, or is not rated yet."""
        return game_id in self._ladder.games and not self._ladder.counts(game_id)

    def names_in(self, game_id: str) -> dict[str, str]:
        """Return the standings' name, such as `ada@v2`, for each player of a game."""
        game = self._ladder.games.get(game_id)
        rows = game.seated_rows if game else []
        return {self._ladder.rows[row].player: self._rows[row].name for row in rows}


def _aliases(records: Sequence[Any], shown: Mapping[str, Any]) -> dict[str, str]:
    """Find banned players' aliases in the saved standings, which may be older than the log."""
    seq = shown.get("seq")
    if not isinstance(seq, int) or not ALIAS.search(str(shown["standings"])):
        return {}
    ladder = Ladder(records[0], records[0]["at"])
    for record in records[1:seq]:
        ladder.apply(record, record["at"])
    return aliases_in(shown, detail(ladder))
