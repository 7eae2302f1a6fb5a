// Laying a table of one's own: who sits where, the clock, and whether it is private.

import { layTable } from "../api/games.js";
import { GAME_CHOICES, GAMES, HOUSE_BOTS, seatChoices } from "../games/index.js";
import { needPlayer } from "../lobby/account.js";
import { henOf } from "../ui/art.js";
import { attempt, checkbox, field, segments, select } from "../ui/controls.js";
import { h, patch } from "../ui/dom.js";
import { entitle, gameLink, go } from "../ui/links.js";
import { duration } from "../ui/words.js";

const CLOCKS = [
  ...[15, 30, 60, 300, 3600, 86400].map((seconds) => [seconds, duration(seconds)]),
  [null, "No clock"],
];
const PACES = [
  [300, "Quick"],
  [1500, "Steady"],
  [4000, "Slow"],
];
const SITTERS = [
  ["open", "Open seat"],
  ["reserved", "A player I name"],
  ...[...HOUSE_BOTS].map(([bot, level]) => [bot, `${level} bot (${bot})`]),
];

export function newTablePage(root, { query }) {
  const plan = {
    game: GAMES.has(query.get("game")) ? query.get("game") : "piou-piou",
    size: 2,
    seats: Array.from({ length: 6 }, (_, seat) => ({
      sitter: seat ? "open" : "me",
      name: "",
      age: "",
    })),
    moveSeconds: 60,
    pace: 1500,
    isPrivate: true,
    start: "chance",
    scramble: "race",
  };
  const set = (part, name) => (value) => {
    part[name] = value;
    plan.size = Math.min(plan.size, GAMES.get(plan.game).mostSeats);
    draw();
  };
  const typed = (part, name) => ({
    required: true,
    value: part[name],
    oninput: (e) => {
      part[name] = e.target.value;
    },
  });

  const seatRow = (seat, number) =>
    h(
      "div.seat-row",
      { key: number },
      henOf(number),
      select(number ? SITTERS : [["me", "Me"], ...SITTERS], seat.sitter, set(seat, "sitter"), {
        "aria-label": `Seat ${number}`,
      }),
      seat.sitter === "reserved" &&
        h("input.name", {
          "aria-label": `Name for seat ${number}`,
          placeholder: "Their name",
          ...typed(seat, "name"),
        }),
      usesAges(plan) &&
        !HOUSE_BOTS.has(seat.sitter) &&
        h("input.age", {
          type: "number",
          min: 0,
          max: 149,
          "aria-label": `Age at seat ${number}`,
          placeholder: "Age",
          ...typed(seat, "age"),
        }),
    );

  function draw() {
    const seats = plan.seats.slice(0, plan.size);
    patch(
      root,
      h(
        "form.panel.form",
        { onsubmit: attempt(() => lay(plan)) },
        h("h1", null, "Lay a table"),
        segments("Game", GAME_CHOICES, plan.game, set(plan, "game")),
        segments("Seats", seatChoices(plan.game), plan.size, set(plan, "size")),
        h("div.seat-rows", null, seats.map(seatRow)),
        plan.game === "piou-piou"
          ? segments(
              "Who starts",
              [
                ["chance", "By chance"],
                ["ages", "The youngest"],
              ],
              plan.start,
              set(plan, "start"),
            )
          : segments(
              "The scramble",
              [
                ["race", "A race"],
                ["ordered", "In turn"],
              ],
              plan.scramble,
              set(plan, "scramble"),
            ),
        seats.some(({ sitter }) => HOUSE_BOTS.has(sitter)) &&
          segments("Bots' pace", PACES, plan.pace, set(plan, "pace")),
        field("Time for a move", select(CLOCKS, plan.moveSeconds, set(plan, "moveSeconds"))),
        checkbox(
          "Private: only for those with the invite link",
          plan.isPrivate,
          set(plan, "isPrivate"),
        ),
        h("button.button.primary", null, "Lay the table"),
      ),
    );
  }

  entitle("Lay a table");
  draw();
}

const usesAges = (plan) => plan.game === "piou-piou" && plan.start === "ages";

async function lay(plan) {
  if (!(await needPlayer())) return;
  const seats = plan.seats.slice(0, plan.size);
  const place = ({ sitter, name }) => {
    if (HOUSE_BOTS.has(sitter)) return { bot: sitter };
    return sitter === "reserved" ? { player: name.trim() } : {};
  };
  const options = {
    move_seconds: plan.moveSeconds,
    bot_delay_ms: plan.pace,
    private: plan.isPrivate,
  };
  if (plan.game === "cluk-cluk") options.scramble = plan.scramble;
  if (usesAges(plan)) {
    // The youngest is found here, so no age ever leaves the browser. Bots count as ancient.
    const ages = seats.map(({ sitter, age }) => (HOUSE_BOTS.has(sitter) ? Infinity : Number(age)));
    options.first_seat = ages.indexOf(Math.min(...ages));
  }
  const table = await layTable(
    plan.game,
    seats.map(place),
    options,
    seats[0].sitter === "me" ? 0 : undefined,
  );
  go(gameLink(table.id, table.invite));
}
