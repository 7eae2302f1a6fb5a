// Taking a seat, giving it back, and inviting others.

import { ensurePlayer } from "../account/sign-in.js";
import { post, requestJson } from "../api/http.js";
import { gamePath } from "../api/urls.js";
import { joinTable, leaveTable } from "../evidence/signed-requests.js";
import { currentPlayer } from "../storage/players.js";
import { button } from "../ui/buttons.js";
import { h } from "../ui/dom.js";
import { section } from "../ui/layout.js";
import { gameLink, navigate } from "../ui/links.js";
import { linkBox, shareDialog } from "../ui/sharing.js";

const isMine = ({ kind, name }) => kind === "reserved" && name === currentPlayer()?.name;

/**
 * Returns a function that gives, for a seat, the action that takes it, or false if it is not free.
 */
export function sitActions(table, invite) {
  const mayTake = table.seats.some(isMine) ? isMine : ({ kind }) => kind === "open";
  return (seat) =>
    table.you === null &&
    !table.result &&
    mayTake(table.seats[seat]) &&
    (async () => {
      if (!(await ensurePlayer())) return;
      try {
        await joinTable(table.id, { seat, invite });
      } finally {
        // Reload the page, because its stream was opened for a spectator or another player.
        navigate();
      }
    });
}

export function shareTable(table, invite) {
  const text = table.options.private
    ? "This table is private: only this link lets others in."
    : "Anyone with this link can watch, and sees no hidden card.";
  return shareDialog("Share this table", text, gameLink(table.id, invite));
}

/** Turn down a seat that is kept for the player. That cancels the table, and tells the others. */
export const decline = ({ id }, invite) => post(`${gamePath(id)}/decline`, undefined, { invite });

export function invitePanel(table, invite) {
  const cancel = () => requestJson("DELETE", gamePath(table.id), { invite });
  const thenGoHome = (action) => async () => {
    await action();
    navigate("#/");
  };
  const isCreator = currentPlayer() && table.creator === currentPlayer().name;
  const kept =
    table.seats.some(isMine) &&
    !table.ladder &&
    !isCreator &&
    section(
      "A seat is kept for you",
      h("p", null, "Sit down to play. If you say no, the table is cancelled."),
      button(
        "No thanks",
        thenGoHome(() => decline(table, invite)),
      ),
    );
  const inviting = section(
    "Invite someone",
    h("p", null, "The game starts when the last seat is taken."),
    linkBox(gameLink(table.id, invite)),
    h(
      "div.row",
      null,
      table.you !== null &&
        button(
          "Give my seat back",
          thenGoHome(() => leaveTable(table, invite)),
        ),
      isCreator && button("Cancel the table", thenGoHome(cancel)),
    ),
  );
  return [kept, inviting];
}
