// Resigning, and what is offered when a game has ended.

import { post } from "../api/http.js";
import { gamePath } from "../api/urls.js";
import { joinTable } from "../evidence/signed-requests.js";
import { button, linkButton } from "../ui/buttons.js";
import { confirmDialog } from "../ui/dialogs.js";
import { h } from "../ui/dom.js";
import { gameLink, navigate, replayLink } from "../ui/links.js";
import { seatNames } from "./names.js";
import { decline } from "./seating.js";

export async function resign(live) {
  if (
    await confirmDialog("Resign?", "You leave this game and rank below all who stay.", "Resign")
  ) {
    await live.send({ type: "resign" });
  }
}

/** Whether `game` follows `table`, maybe after other rematches that were played or cancelled. */
export const isRematchOf = (table, game) =>
  game.rematch_of &&
  game.game === table.game &&
  String(seatNames(game.seats)) === String(seatNames(table.seats));

/** `rematch` is the table that follows, if one waits. `onDeclined` is called once it is refused. */
export function gameOverButtons(table, invite, { rematch, onDeclined, isGuided }) {
  const playAgain = async () => {
    const next = await post(`${gamePath(table.id)}/rematch`, undefined, { invite });
    if (next.status === "waiting") await joinTable(next.id);
    navigate(gameLink(next.id, next.invite));
  };
  const isInvited = rematch?.you === null && rematch.creator !== table.seats[table.you]?.name;
  const label = isInvited ? `Join ${rematch.creator}'s rematch` : "Rematch";
  return h(
    "div.row",
    null,
    table.you === null || !table.view || isGuided
      ? linkButton(isGuided ? "Now play a real game" : "Find a game", "#/", { variant: "primary" })
      : button(label, playAgain, { variant: "primary", key: "rematch" }),
    isInvited && button("No thanks", () => decline(rematch).then(onDeclined)),
    table.view && linkButton("Watch the replay", replayLink(table.id, { invite })),
    table.view && linkButton("Luck or skill?", replayLink(table.id, { show: "analysis", invite })),
  );
}
