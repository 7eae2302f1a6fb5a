// The names at a table, as links to their profiles.

import { shownName } from "../api/aliases.js";
import { h } from "../ui/dom.js";
import { playerLink } from "../ui/links.js";
import { seatNames } from "./narration.js";

export function playerLinks(seats) {
  const labels = seatNames(seats);
  const links = seats.flatMap(({ name }, seat) =>
    name === null
      ? []
      : h("a.player-link", { key: seat, href: playerLink(shownName(name)) }, labels[seat]),
  );
  return links.map((link, index) => [index > 0 && " · ", link]);
}
