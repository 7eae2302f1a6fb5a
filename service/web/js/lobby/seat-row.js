// One seat in the new-table form.

import { henOf } from "../ui/art.js";
import { h } from "../ui/dom.js";
import { select } from "../ui/fields.js";
import { botLevel } from "./choices.js";

/** `kind` is "me", "open", "reserved" (for the player `name`) or "bot" (for the house bot `bot`). */
export const newSeat = (number) => ({ number, kind: number ? "open" : "me", name: "", bot: null });

/** The seat as POST /v1/games takes it. */
export function seatRequest({ kind, name, bot }) {
  if (kind === "bot") return { bot };
  return kind === "reserved" ? { player: name.trim() } : {};
}

/** The controls that change `seat`, followed by the game's `extraFields`. */
export function seatRow(seat, bots, redraw, extraFields) {
  const choices = [
    ...(seat.number === 0 ? [[{ kind: "me" }, "Me"]] : []),
    [{ kind: "open" }, "Open seat"],
    [{ kind: "reserved" }, "A player I name"],
    ...bots.map((bot) => [{ kind: "bot", bot }, `${botLevel(bot)} bot (${bot})`]),
  ];
  const [chosen] = choices.find(([{ kind, bot = null }]) => kind === seat.kind && bot === seat.bot);
  const choose = ({ kind, bot = null }) => {
    Object.assign(seat, { kind, bot });
    redraw();
  };
  return h(
    "div.seat-row",
    { key: seat.number },
    henOf(seat.number),
    select(choices, chosen, choose, { "aria-label": `Seat ${seat.number}` }),
    seat.kind === "reserved" &&
      h("input.name", {
        "aria-label": `Name for seat ${seat.number}`,
        placeholder: "Their name",
        required: true,
        value: seat.name,
        oninput: ({ target }) => {
          seat.name = target.value;
        },
      }),
    extraFields,
  );
}
