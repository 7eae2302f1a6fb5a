// Games in a list, each a link to its table or its replay.

import { listGames } from "../api/games.js";
import { GAMES } from "../games/index.js";
import { namesOf, tellResult } from "../table/sentences.js";
import { art, icon } from "../ui/art.js";
import { button, emptyNote } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { gameLink, replayLink } from "../ui/links.js";
import { ago, counted } from "../ui/words.js";

const PAGE = 12;

function stateOf({ status, result, seats, legal, you, rematch_of: rematchOf }, names) {
  if (result) return [tellResult(result, names), "Replay"];
  if (legal?.length) return ["Your move!", "Play"];
  if (status === "running") return ["Being played", you === undefined ? "Watch" : "Return"];
  if (you === null) return [rematchOf ? "A rematch awaits you" : "A seat is kept for you", "Join"];
  const open = seats.filter(({ kind }) => kind === "open").length;
  return open && you === undefined
    ? [counted(open, "free seat"), "Join"]
    : ["Waiting for players", "Open"];
}

function row(summary) {
  const game = GAMES.get(summary.game);
  const names = namesOf(summary.seats);
  const [state, deed] = stateOf(summary, names);
  const present = names.filter((_, seat) => summary.seats[seat].kind !== "open");
  const href = summary.result ? replayLink(summary.id) : gameLink(summary.id);
  return listRow(
    summary.id,
    href,
    game.mascot,
    present.join(" · ") || "An empty table",
    `${state} · ${game.title} · ${ago(summary.created_at)}`,
    deed,
    summary.legal?.length,
  );
}

export function listRow(key, href, drawing, title, detail, deed, isUrgent) {
  return h(
    "li",
    { key },
    h(
      "a.listed",
      { href, class: { urgent: isUrgent } },
      art(drawing),
      h("span", null, h("strong", null, title), h("small", null, detail)),
      h("b", null, deed, icon("forward")),
    ),
  );
}

export const gameList = (games, nothing) =>
  games.length ? h("ul.list", null, games.map(row)) : emptyNote("nest", nothing);

/** A list that grows by a page at each press of its button. */
export function pagedList(fetchPage, draw, redraw) {
  let items = [];
  let next = null;
  let pages = 0;
  const load = async (cursor) => {
    const [found, following] = await fetchPage({ limit: PAGE, ...(cursor && { cursor }) });
    items = cursor ? [...items, ...found] : found;
    next = following;
    pages = cursor ? pages + 1 : 1;
  };
  return {
    // Once older pages are open, new arrivals would shift them under the reader.
    refresh: async () => pages <= 1 && load(),
    draw: () => [draw(items), next && button("Show more", () => load(next).then(redraw))],
  };
}

export function pagedGames(query, nothing, redraw) {
  const fetchPage = (page) =>
    listGames({ ...query, ...page }).then(({ games, next }) => [games, next]);
  return pagedList(fetchPage, (games) => gameList(games, nothing), redraw);
}
