// A short message that disappears by itself.

import { capitalize } from "../common/text.js";
import { h } from "./dom.js";

const TOAST_MS = 6000;

export function toast(text) {
  const note = h("p.toast", null, capitalize(text));
  document.getElementById("toasts").replaceChildren(note);
  setTimeout(() => note.remove(), TOAST_MS);
}
