// Handing the user a file.

import { h } from "./dom.js";

export function save(name, content) {
  const href = URL.createObjectURL(new Blob([content], { type: "application/json" }));
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
