// One seat in the new-table form.

import { isSameName } from "../common/text.js";
import { botName } from "../games/house-bots.js";
import { henOf } from "../ui/art.js";
import { h } from "../ui/dom.js";
import { select } from "../ui/fields.js";
import { fieldError } from "../ui/forms.js";

/** `kind` is "me", "open", "reserved" (for the player `name`) or "bot" (for the house bot `bot`). */
export const newSeat = (number) => ({ number, kind: number ? "open" : "me", name: "", bot: null });

/** The seat as POST /v1/games takes it. */
export function seatRequest({ kind, name, bot }) {
  if (kind === "bot") return { bot };
  return kind === "reserved" ? { player: name.trim() } : {};
}

/** Throw an error for the first seat that names someone who already has one. */
export function checkSeats(seats, myName) {
  const seated = seats[0].kind === "me" ? [myName] : [];
  for (const { number, name } of seats.filter(({ kind }) => kind === "reserved")) {
    if (seated.some((other) => isSameName(other, name))) {
      const who = isSameName(name, myName) ? "you already have" : "that player already has";
      throw fieldError(`seats.${number}.player`, `${who} a seat at this table`);
    }
    seated.push(name);
  }
}

/** The controls that change `seat`, followed by the game's `extraFields`. */
export function seatRow(seat, bots, redraw, extraFields) {
  const choices = [
    ...(seat.number === 0 ? [[{ kind: "me" }, "Me"]] : []),
    [{ kind: "open" }, "Open seat"],
    [{ kind: "reserved" }, "A player I name"],
    ...bots.map((bot) => [{ kind: "bot", bot }, botName(bot)]),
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
    select(choices, chosen, choose, { "aria-label": `Seat ${seat.number + 1}` }),
    seat.kind === "reserved" &&
      h("input.name", {
        "aria-label": `Name for seat ${seat.number + 1}`,
        name: `seats.${seat.number}.player`,
        placeholder: "Their name",
        maxlength: 32,
        required: true,
        value: seat.name,
        oninput: ({ target }) => {
          seat.name = target.value;
        },
      }),
    extraFields,
  );
}
