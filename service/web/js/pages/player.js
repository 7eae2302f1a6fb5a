// A player's or a house bot's profile.

import { getProfile } from "../api/games.js";
import { botName } from "../games/house-bots.js";
import { gameLabel } from "../games/registry.js";
import { pagedGames } from "../lobby/game-list.js";
import { searchLink } from "../search/filters.js";
import { linkButton } from "../ui/buttons.js";
import { h, patch } from "../ui/dom.js";
import { pageHeading, section } from "../ui/layout.js";
import { ladderLink, setTitle } from "../ui/links.js";
import { listRow } from "../ui/lists.js";

const WHAT_COUNTS =
  "These count each public game that had a winner, even if a ladder has voided it or the operator " +
  "has hidden it. The list below leaves hidden games out. It also has games that are not counted: " +
  "those with no winner, and those of a contest whose host ran the bots.";

const recordText = ({ played, won, lost }) =>
  played ? `Played ${played} · won ${won} · lost ${lost}` : "No public game with a winner yet";

export default async function playerPage(root, { query }) {
  const profile = await getProfile(query.get("name") ?? "");
  const player = profile.name;
  const title = profile.house ? botName(player) : player;
  const games = pagedGames({ player, status: "finished" }, "No public game yet.", draw);

  function gameRow(record) {
    const { mascot, title: game } = gameLabel(record.game);
    const href = searchLink({ player, game: record.game });
    return listRow(record.game, href, mascot, game, recordText(record), "Games");
  }

  const ladderRow = (it) =>
    listRow(it.id, ladderLink(it.id), "rosette", it.name, recordText(it), "Standings");

  function draw() {
    patch(
      root,
      pageHeading(
        h("bdi", null, title),
        profile.house ? "A house bot" : profile.bot ? "A player's bot" : "A player",
        linkButton("Wins", searchLink({ player, outcome: "won" })),
        linkButton("Losses", searchLink({ player, outcome: "lost" })),
      ),
      section(
        "Record",
        h("ul.list", null, profile.records.map(gameRow)),
        h("small", null, WHAT_COUNTS),
      ),
      profile.ladders.length > 0 &&
        section("Ladders", h("ul.list", null, profile.ladders.map(ladderRow))),
      section("Games", games.draw()),
    );
  }

  setTitle(title);
  draw();
  await games.start();
}
