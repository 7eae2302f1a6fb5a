// Piou Piou's own table options. The new-table form offers one: who starts.

import { h } from "../../ui/dom.js";
import { radioGroup } from "../../ui/fields.js";

const STARTS = [
  ["random", "By chance"],
  ["youngest", "The youngest"],
];

export function createForm(redraw) {
  let start = "random";
  const ages = [];

  const setStart = (value) => {
    start = value;
    redraw();
  };
  const ageInput = ({ number }) =>
    h("input.age", {
      type: "number",
      min: 0,
      max: 149,
      "aria-label": `Age at seat ${number + 1}`,
      placeholder: "Age",
      required: true,
      value: ages[number] ?? "",
      oninput: ({ target }) => {
        ages[number] = target.value;
      },
    });

  return {
    fields: () => radioGroup("Who starts", STARTS, start, setStart),
    seatFields: (seat) => start === "youngest" && !seat.bot && ageInput(seat),
    values(seats) {
      if (start !== "youngest") return {};
      // Only the youngest's seat is sent, so no age leaves the browser. Bots count as the oldest.
      const years = seats.map(({ number, bot }) => (bot ? Infinity : Number(ages[number])));
      return { first_seat: years.indexOf(Math.min(...years)) };
    },
  };
}
