// Games in a list, each a link to its table or its replay.

import { get } from "../api/http.js";
import { countOf, formatDate, timeAgo } from "../common/text.js";
import { gameLabel } from "../games/registry.js";
import { describeResult, seatNames, VOIDED } from "../table/names.js";
import { playerLinks } from "../table/player-links.js";
import { art, icon } from "../ui/art.js";
import { h } from "../ui/dom.js";
import { emptyNote } from "../ui/layout.js";
import { gameLink, replayLink } from "../ui/links.js";
import { listRow, pagedList } from "../ui/lists.js";

function statusAndAction(
  { game, status, result, seats, legal, you, left, voided, isOnlyHosted, rematch_of: rematchOf },
  names,
) {
  if (voided) return [`${describeResult(game, result, names)} · ${VOIDED}`, "Replay"];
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

/** A row of a search's results. It has the date, and its names lead to profiles. */
function foundRow(summary) {
  const { id, seats, result, options, hasNewRuling } = summary;
  const game = gameLabel(summary.game);
  const names = seatNames(seats);
  const [state, actionLabel] = statusAndAction(summary, names);
  const parts = [state, game.title, formatDate(summary.created_at), options.private && "private"];
  const href = result ? replayLink(id, { show: hasNewRuling ? "ruling" : null }) : gameLink(id);
  return h(
    "li.list-link.linked-row",
    { key: id, class: { urgent: hasNewRuling } },
    art(game.mascot),
    h(
      "span",
      null,
      h("strong", null, playerLinks(seats)),
      h(
        "small",
        null,
        hasNewRuling && [h("b.tag", null, "New ruling"), " "],
        parts.filter(Boolean).join(" · "),
      ),
    ),
    h(
      "a",
      { href, "aria-label": `${actionLabel}: ${names.join(", ")}` },
      actionLabel,
      icon("forward"),
    ),
  );
}

/** False for a table that was cancelled, or expired, with a seat still empty. */
export const wasPlayed = ({ seats }) =>
  seats.every(({ kind }) => kind === "player" || kind === "bot");

export const gameList = (games, emptyText, drawRow = row) =>
  games.length ? h("ul.list", null, games.map(drawRow)) : emptyNote("nest", emptyText);

export const foundGames = (games, emptyText) => gameList(games, emptyText, foundRow);

/**
 * With `isOwn`, the player's own games, private ones too. `mark` may add to each summary.
 * @param {object} query
 * @param {string} emptyText
 * @param {() => void} redraw
 * @param {{isOwn?: boolean, mark?: (game: any) => any}} [options]
 */
export function pagedGames(query, emptyText, redraw, { isOwn, mark = (game) => game } = {}) {
  const path = isOwn ? "/v1/me/games" : "/v1/games";
  const fetchPage = (page) =>
    get(`${path}?${new URLSearchParams({ ...query, ...page })}`).then(({ games, next }) => [
      games.filter((game) => !game.result || wasPlayed(game)),
      next,
    ]);
  return pagedList(fetchPage, (games) => foundGames(games.map(mark), emptyText), redraw);
}
