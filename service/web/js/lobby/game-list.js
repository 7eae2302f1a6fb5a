// Games in a list, each a link to its table or its replay.

import { listGames } from "../api/games.js";
import { gameLabel } from "../games/registry.js";
import { describeResult, seatNames, VOIDED } from "../table/narration.js";
import { h } from "../ui/dom.js";
import { emptyNote } from "../ui/layout.js";
import { gameLink, replayLink } from "../ui/links.js";
import { listRow, pagedList } from "../ui/lists.js";
import { countOf, timeAgo } from "../ui/text.js";

function statusAndAction(
  { game, status, result, seats, legal, you, left, voided, isOnlyHosted, rematch_of: rematchOf },
  names,
) {
  if (voided) return [VOIDED, "Replay"];
  if (result) return [describeResult(game, result, names), "Replay"];
  if (left?.includes(you)) return ["You have left this game", "Watch"];
  if (legal?.length) return ["Your move!", "Play"];
  if (status === "running") return ["Being played", you === undefined ? "Watch" : "Return"];
  if (you === null) return [rematchOf ? "A rematch awaits you" : "A seat is kept for you", "Join"];
  const open = seats.filter(({ kind }) => kind === "open").length;
  return open && you === undefined && !isOnlyHosted
    ? [countOf(open, "free seat"), "Join"]
    : ["Waiting for players", "Open"];
}

function row(summary) {
  const game = gameLabel(summary.game);
  const names = seatNames(summary.seats);
  const [state, actionLabel] = statusAndAction(summary, names);
  const present = names.filter((_, seat) => summary.seats[seat].kind !== "open");
  const href = summary.result ? replayLink(summary.id) : gameLink(summary.id);
  return listRow(
    summary.id,
    href,
    game.mascot,
    present.join(" · ") || "An empty table",
    `${state} · ${game.title} · ${timeAgo(summary.created_at)}`,
    actionLabel,
    summary.legal?.length,
  );
}

/** False for a table that was cancelled, or expired, with a seat still empty. */
export const wasPlayed = ({ seats }) =>
  seats.every(({ kind }) => kind === "player" || kind === "bot");

export const gameList = (games, emptyText) =>
  games.length ? h("ul.list", null, games.map(row)) : emptyNote("nest", emptyText);

export function pagedGames(query, emptyText, redraw) {
  const fetchPage = (page) =>
    listGames({ ...query, ...page }).then(({ games, next }) => [
      games.filter((game) => !game.result || wasPlayed(game)),
      next,
    ]);
  return pagedList(fetchPage, (games) => gameList(games, emptyText), redraw);
}
