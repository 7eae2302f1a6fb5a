// Panels, page headings and the note for an empty list.

import { art } from "./art.js";
import { h } from "./dom.js";

export const section = (title, ...content) =>
  h("section.panel", { key: title, "aria-label": title }, h("h2", null, title), content);

export const emptyNote = (drawing, text) => h("p.empty", null, art(drawing), text);

export function pageHeading(title, line, ...tools) {
  return h(
    "div.heading",
    null,
    h("div", null, h("h1", null, title), h("p", null, line)),
    tools.length > 0 && h("div.tools", null, tools),
  );
}
