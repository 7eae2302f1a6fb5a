// All ladders.

import { get } from "../api/http.js";
import { poll } from "../api/polling.js";
import { gameLabel } from "../games/registry.js";
import { linkButton } from "../ui/buttons.js";
import { h, patch } from "../ui/dom.js";
import { emptyNote, pageHeading } from "../ui/layout.js";
import { ladderLink, setTitle } from "../ui/links.js";
import { listRow, pagedList } from "../ui/lists.js";
import { capitalize, countOf } from "../ui/text.js";

const POLL_MS = 5000;

function row({ id, name, game, players, games, games_played: played, status }) {
  const { title, mascot } = gameLabel(game);
  const detail = `${capitalize(status)} · ${title} for ${players} · ${played} of ${countOf(games, "game")}`;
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
        linkButton("Start a ladder", "#/new-ladder", { variant: "primary", symbol: "plus" }),
      ),
      h("section.panel", { "aria-label": "Ladders" }, list.draw()),
    );
  }

  const refresh = () => list.refresh().then(draw);
  setTitle("Ladders");
  await refresh();
  await poll(refresh, POLL_MS, signal);
}
