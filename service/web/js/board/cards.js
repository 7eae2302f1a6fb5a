// Cards, piles and the buttons that play them.

import { capitalize, countOf } from "../common/text.js";
import { art } from "../ui/art.js";
import { baseButton } from "../ui/buttons.js";
import { h } from "../ui/dom.js";

const MAX_BACKS_SHOWN = 4;

/**
 * Face down if `name` is null. With an `action`, even a null one, it is a button.
 * @param {string | null} name
 * @param {Props} [options]
 */
export function card(name, options = {}) {
  const { action, whyOff, isSuggested, pressed, corner, copies = 1, key = "" } = options;
  if (name === null) return h("span.card.back", { "aria-hidden": true }, art("egg"));
  const label = [name, corner !== undefined && `weighs ${corner}`, copies > 1 && `${copies} cards`];
  const props = {
    key: `${name}/${key}`,
    "data-card": name,
    "aria-label": label.filter(Boolean).join(", "),
  };
  const face = [
    art(name),
    h("span.title", null, capitalize(String(name))),
    corner !== undefined && h("b.corner", null, corner),
    copies > 1 && h("b.copies", null, `×${copies}`),
  ];
  return action === undefined
    ? h("span.card", { role: "img", title: name, ...props }, face)
    : baseButton(".card", action, { "aria-pressed": pressed, whyOff, isSuggested, ...props }, face);
}

/** Another seat's cards, small: `cards` if they are open, or else `count` backs. */
export function cardRow(label, cards, count, drawing) {
  if (!count) return null;
  const mark = drawing && art(drawing);
  if (cards) {
    return h(
      "div.small-cards.open",
      { key: label, role: "group", "aria-label": label },
      mark,
      cards.map((name) => card(name)),
    );
  }
  return h(
    "div.small-cards",
    { key: label, role: "img", "aria-label": `${label}: ${countOf(count, "hidden card")}` },
    mark,
    Array.from({ length: Math.min(count, MAX_BACKS_SHOWN) }, () => card(null)),
    count > MAX_BACKS_SHOWN && h("b", null, count),
  );
}

export const pile = (top, count, caption) =>
  h("div.pile", { key: caption }, top, h("span.caption", null, h("b", null, count), ` ${caption}`));

export const pictures = (drawings) =>
  drawings.length > 0 &&
  h(
    "span.drawings",
    null,
    drawings.map((name) => art(name)),
  );

/** @param {Props} [options] */
export const moveButton = (label, drawings, action, options = {}) => {
  const { variant = "first", ...props } = options;
  const own = { key: label, class: { [variant]: true }, ...props };
  return baseButton(".move", action, own, pictures(drawings), h("span", null, label));
};
