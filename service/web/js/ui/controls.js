// Buttons, fields and notices.

import { art, icon } from "./art.js";
import { h } from "./dom.js";
import { capital } from "./words.js";

const TOAST_MS = 6000;
const working = new WeakSet();

export function toast(text) {
  const note = h("p.toast", null, capital(text));
  document.getElementById("toasts").replaceChildren(note);
  setTimeout(() => note.remove(), TOAST_MS);
}

/** A handler that ignores a second press while it works, and shows why it failed. */
export function attempt(action) {
  return async (event) => {
    const control = event.currentTarget;
    event.preventDefault();
    if (working.has(control)) return;
    working.add(control);
    try {
      await action(event);
    } catch (error) {
      if (error.name !== "AbortError") toast(error.message);
    } finally {
      working.delete(control);
    }
  };
}

/** With no `action` it is off, yet stays focusable, so the keyboard keeps its place between turns. */
export function pressable(spec, action, props, ...children) {
  const onclick = action ? attempt(action) : null;
  return h(
    `button${spec}`,
    { type: "button", "aria-disabled": !action, onclick, ...props },
    children,
  );
}

export function button(label, action, { look = "plain", symbol, ...props } = {}) {
  const own = { key: label, class: { [look]: true }, ...props };
  return pressable(".button", action, own, symbol && icon(symbol), label);
}

export function iconButton(label, symbol, action, props) {
  return pressable(
    ".button.round",
    action,
    { "aria-label": label, title: label, ...props },
    icon(symbol),
  );
}

export function linkButton(label, href, { look = "plain", symbol, ...props } = {}) {
  return h("a.button", { href, class: { [look]: true }, ...props }, symbol && icon(symbol), label);
}

export function field(label, control, hint) {
  return h(
    "label.field",
    { key: label },
    h("span", null, label),
    control,
    hint && h("small", null, hint),
  );
}

/** `options` are pairs of a value and its label. */
export function select(options, chosen, choose, props) {
  const onchange = (event) => choose(options[event.target.selectedIndex][0]);
  const items = options.map(([value, label]) =>
    h("option", { key: label, selected: value === chosen }, label),
  );
  return h("select", { onchange, ...props }, items);
}

export function segments(legend, options, chosen, choose) {
  const segment = ([value, label]) =>
    h(
      "label",
      { key: value },
      h("input", {
        type: "radio",
        name: legend,
        checked: value === chosen,
        onchange: () => choose(value),
      }),
      h("span", null, label),
    );
  return h(
    "fieldset.segments",
    { key: legend },
    h("legend", null, legend),
    h("div", null, options.map(segment)),
  );
}

export function checkbox(label, checked, choose) {
  const onchange = (event) => choose(event.target.checked);
  return h(
    "label.check",
    { key: label },
    h("input", { type: "checkbox", checked, onchange }),
    label,
  );
}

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
