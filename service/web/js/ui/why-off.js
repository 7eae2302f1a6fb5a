// The bubble in which a control that is off says why.

import { h } from "./dom.js";

const SHOWN_MS = 5000;
const MARGIN_PX = 6;

let bubble = null;

addEventListener("pointerdown", () => bubble?.remove(), { capture: true });
addEventListener("hashchange", () => bubble?.remove());

/** Show `text` just above `control`, or below it if there is no room. It takes no taps. */
export function sayWhyOff(control, text) {
  bubble?.remove();
  const own = (bubble = h("p.why-off", { role: "alert" }, text));
  document.body.append(own);
  const { x, width, top, bottom } = control.getBoundingClientRect();
  const size = own.getBoundingClientRect();
  const widest = document.documentElement.clientWidth - size.width - MARGIN_PX;
  const left = Math.max(Math.min(x + (width - size.width) / 2, widest), MARGIN_PX);
  const above = top - size.height - MARGIN_PX;
  own.style.left = `${left + scrollX}px`;
  own.style.top = `${(above < 0 ? bottom + MARGIN_PX : above) + scrollY}px`;
  setTimeout(() => own.remove(), SHOWN_MS);
}
