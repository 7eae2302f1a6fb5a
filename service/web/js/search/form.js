// The form that searches for games. Sending it changes the address, which holds the filters.

import { get } from "../api/http.js";
import { ladderPath } from "../api/urls.js";
import { playerOrBotName } from "../games/house-bots.js";
import { GAMES } from "../games/registry.js";
import { linkButton } from "../ui/buttons.js";
import { h } from "../ui/dom.js";
import { field } from "../ui/fields.js";
import { fieldError, submitHandler } from "../ui/forms.js";
import { navigate } from "../ui/links.js";
import { readFilters, searchLink } from "./filters.js";

const OUTCOMES = [
  ["", "Any"],
  ["won", "Won"],
  ["lost", "Lost"],
];
const STATUSES = [
  ["", "Finished"],
  ["running", "Live now"],
];

const onsubmit = submitHandler(({ target }) => {
  const filters = readFilters(new FormData(target));
  if (filters.outcome && !filters.player)
    throw fieldError("player", "say whose wins or losses you want");
  navigate(searchLink(filters));
});

/** Returns `draw()`, and `start()`, which loads the ladders to choose from. */
export function searchForm(filters, redraw) {
  const ladders = new Map(filters.ladder ? [[filters.ladder, "The ladder in the link"]] : []);
  const input = (name, props) => h("input", { name, value: filters[name], ...props });
  const nameInput = (name) =>
    input(name, {
      value: playerOrBotName(filters[name]),
      placeholder: "Anyone",
      autocomplete: "off",
    });
  const menu = (name, options) =>
    h(
      "select",
      { name },
      options.map(([value, label]) =>
        h("option", { key: value, value, selected: value === (filters[name] ?? "") }, label),
      ),
    );

  async function start() {
    // The search works without this menu, and its own lists say when the server is out of reach.
    const answers = await Promise.allSettled([
      get("/v1/ladders?limit=200").then((page) => page.ladders),
      filters.ladder ? get(ladderPath(filters.ladder)) : [],
    ]);
    for (const { id, name } of answers.flatMap((it) => (it.status === "fulfilled" ? it.value : [])))
      ladders.set(id, name);
    redraw();
  }

  const draw = () =>
    h(
      "form.panel.search",
      { onsubmit, role: "search", "aria-label": "Find a game" },
      field("Player", nameInput("player")),
      field("Their result", menu("outcome", OUTCOMES)),
      field("Opponent", nameInput("opponent")),
      field("Game", menu("game", [["", "Any"], ...[...GAMES].map(([id, it]) => [id, it.title])])),
      field("Day", input("day", { type: "date", max: "9999-12-30" })),
      field("Ladder", menu("ladder", [["", "Any"], ...ladders])),
      field("Show", menu("status", STATUSES)),
      h(
        "div.row",
        null,
        h("button.button.primary", null, "Search"),
        Object.keys(filters).length > 0 && linkButton("Clear", searchLink({})),
      ),
    );

  return { draw, start };
}
