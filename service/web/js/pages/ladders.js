// All ladders.

import { get } from "../api/http.js";
import { poll } from "../api/polling.js";
import { gameLabel } from "../games/registry.js";
import { progressText } from "../ladder/format.js";
import { currentPlayer } from "../storage/players.js";
import { linkButton } from "../ui/buttons.js";
import { h, patch } from "../ui/dom.js";
import { emptyNote, pageHeading, section } from "../ui/layout.js";
import { ladderLink, setTitle } from "../ui/links.js";
import { listRow, pagedList } from "../ui/lists.js";

const POLL_MS = 5000;

function row(ladder) {
  const { title, mascot } = gameLabel(ladder.game);
  const parts = [
    progressText(ladder),
    `${title} for ${ladder.players}`,
    ladder.private && "private",
  ];
  const detail = parts.filter(Boolean).join(" · ");
  return listRow(ladder.id, ladderLink(ladder.id), mascot, ladder.name, detail, "Standings");
}

const fetchFrom = (path) => (page) =>
  get(`${path}?${new URLSearchParams(page)}`).then(({ ladders, next }) => [ladders, next]);

const rows = (ladders) => h("ul.list", null, ladders.map(row));

export default async function laddersPage(root, { signal }) {
  const list = pagedList(
    fetchFrom("/v1/ladders"),
    (ladders) =>
      ladders.length ? rows(ladders) : emptyNote("rosette", "No ladder has been started yet."),
    draw,
  );
  const own =
    currentPlayer() &&
    pagedList(
      fetchFrom("/v1/me/ladders"),
      (ladders) => ladders.length > 0 && section("Your ladders", rows(ladders)),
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
      own?.draw(),
      h("section.panel", { "aria-label": "Ladders" }, h("h2", null, "Public ladders"), list.draw()),
    );
  }

  const refresh = () => Promise.all([list.refresh(), own?.refresh()]);
  setTitle("Ladders");
  await refresh();
  await poll(refresh, POLL_MS, signal);
}
