// All ladders.

import { get, poll } from "../api/http.js";
import { GAMES } from "../games/index.js";
import { listRow, pagedList } from "../lobby/game-list.js";
import { emptyNote, linkButton, pageHeading } from "../ui/controls.js";
import { h, patch } from "../ui/dom.js";
import { entitle, ladderLink } from "../ui/links.js";
import { capital, counted } from "../ui/words.js";

const POLL_MS = 5000;

function row({ id, name, game, players, games, games_played: played, status }) {
  const { title, mascot } = GAMES.get(game);
  const detail = `${capital(status)} · ${title} for ${players} · ${played} of ${counted(games, "game")}`;
  return listRow(id, ladderLink(id), mascot, name, detail, "Standings");
}

export async function laddersPage(root, { signal }) {
  const fetchPage = (page) =>
    get(`/v1/ladders?${new URLSearchParams(page)}`).then(({ ladders, next }) => [ladders, next]);
  const list = pagedList(
    fetchPage,
    (ladders) =>
      ladders.length
        ? h("ul.list", null, ladders.map(row))
        : emptyNote("rosette", "No ladder has been started yet."),
    draw,
  );

  function draw() {
    patch(
      root,
      pageHeading(
        "Ladders",
        "Bots play each other, and the pecking order emerges.",
        linkButton("Start a ladder", "#/new-ladder", { look: "primary", symbol: "plus" }),
      ),
      h("section.panel", { "aria-label": "Ladders" }, list.draw()),
    );
  }

  const refresh = () => list.refresh().then(draw);
  entitle("Ladders");
  await refresh();
  await poll(refresh, POLL_MS, signal);
}
