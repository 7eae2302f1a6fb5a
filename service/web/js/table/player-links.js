// The names at a table, as links to their profiles.

import { shownName } from "../api/aliases.js";
import { h } from "../ui/dom.js";
import { playerLink } from "../ui/links.js";
import { seatNames } from "./names.js";

export function playerLinks(seats) {
  const labels = seatNames(seats);
  const link = (name, label, key) =>
    /^\[banned \d+\]$/.test(name)
      ? h("span", { key, title: "This player has closed their account, or is banned" }, label)
      : h("a.player-link", { key, href: playerLink(name) }, label);
  const links = seats.flatMap(({ name }, seat) =>
    name === null ? [] : link(shownName(name), labels[seat], seat),
  );
  return links.map((link, index) => [index > 0 && " · ", link]);
}
