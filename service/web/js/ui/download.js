// Saving a file to the user's device.

import { h } from "./dom.js";

export function downloadFile(name, content) {
  const href = URL.createObjectURL(new Blob([content], { type: "application/json" }));
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
