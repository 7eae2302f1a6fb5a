// A short message that disappears by itself.

import { h } from "./dom.js";
import { capitalize } from "./text.js";

const TOAST_MS = 6000;

export function toast(text) {
  const note = h("p.toast", null, capitalize(text));
  document.getElementById("toasts").replaceChildren(note);
  setTimeout(() => note.remove(), TOAST_MS);
}
