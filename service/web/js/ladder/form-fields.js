// The fields that the forms for a new ladder and for editing one share.

import { botLevel } from "../games/house-bots.js";
import { botChoices } from "../lobby/choices.js";
import { h } from "../ui/dom.js";
import { checkbox, field } from "../ui/fields.js";
import { isUnlimited, waitsForPlayer } from "./form-values.js";
import { rosterField } from "./roster-field.js";

const WEEK_SECONDS = 604_800;

/** The fields show `values` and write to it, and then call `redraw`. `fixed` terms are disabled. */
export function ladderFields(values, redraw, fixed = []) {
  const set = (name) => (value) => {
    values[name] = value;
    redraw();
  };
  const bound = (name) => ({
    name,
    disabled: fixed.includes(name),
    oninput: ({ target }) => set(name)(target.value),
    // The browser cannot point at a field that is folded away.
    oninvalid: ({ target }) => target.closest("details")?.setAttribute("open", ""),
  });
  const input = (name, props) => h("input", { ...bound(name), value: values[name], ...props });
  const number = (name, min, max, required = true) =>
    input(name, { type: "number", min, max, required });
  const tick = (label, name, checked = values[name]) => checkbox(label, checked, set(name));
  const isRoundRobin = values.schedule === "round_robin";
  const leastGames = Math.max(1, (values.games_played ?? 0) + (values.playing?.length ?? 0));

  const chooseBot = (bot) => (isOn) =>
    set("bots")(isOn ? [...values.bots, bot] : values.bots.filter((other) => other !== bot));

  const bots = (game) => [
    h(
      "fieldset",
      { key: "bots", "data-field": "bots" },
      h("legend", null, "House bots to enter"),
      h(
        "div.row",
        null,
        botChoices(game).map((bot) =>
          checkbox(`${botLevel(bot)} (${bot})`, values.bots.includes(bot), chooseBot(bot)),
        ),
      ),
    ),
    // The key replaces the box when its default changes: a box keeps the state that it has.
    !isRoundRobin &&
      h(
        "div",
        { key: `waits ${values.wait_for_player === null && waitsForPlayer(values)}` },
        tick(
          "House bots play only while a player's bot is entered",
          "wait_for_player",
          waitsForPlayer(values),
        ),
      ),
  ];

  const roster = () =>
    rosterField(
      values,
      redraw,
      isRoundRobin
        ? "Names, or a class list as CSV. It starts as soon as all have entered, even before the start time."
        : "Names, or a class list as CSV. Left empty, anyone may enter, and entrants could collude.",
    );

  const code = () =>
    !values.invitations && [
      field(
        values.needs_code ? "New entry code" : "Entry code",
        input("entry_code", { minlength: 4, maxlength: 64, autocomplete: "off" }),
        values.needs_code
          ? "Left empty, the code stays as it is."
          : "Optional. With a code, players need not have registered yet. Note it: it is not shown again.",
      ),
      values.needs_code && tick("Let players enter without a code", "drops_code"),
    ];

  const length = () => [
    h(
      "div.row",
      { key: "length" },
      !isUnlimited(values) && field("Games to play", number("games", leastGames, 10_000)),
      field("Seconds a move", number("move_seconds", values.hosted ? 3 : 1, WEEK_SECONDS)),
    ),
    isRoundRobin
      ? h("small", null, "The games are rounded up, so that all meet equally often.")
      : tick("No limit on games", "unlimited"),
  ];

  const timetable = () =>
    h(
      "details",
      null,
      h("summary", null, "Start, end and pace"),
      field("Starts", input("starts_at", { type: "datetime-local" }), "On your own clock."),
      field("Ends", input("ends_at", { type: "datetime-local" })),
      field("Games an hour", number("games_per_hour", 1, 100_000, false), "Empty is full speed."),
      field("Games at once for each entrant", number("concurrency", 1, 32)),
      isRoundRobin &&
        field("Seconds until an absent entrant forfeits", number("grace_seconds", 0, WEEK_SECONDS)),
    );

  const name = () => field("Name", input("name", { maxlength: 64, required: true }));

  return { set, tick, name, bots, roster, code, length, timetable };
}
