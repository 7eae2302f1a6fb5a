// Buttons, and the event handler that runs their actions.

import { icon } from "./art.js";
import { h } from "./dom.js";
import { toast } from "./toast.js";
import { sayWhyOff } from "./why-off.js";

/** An event handler that runs `action` and shows its error. Meanwhile its control is busy. */
export function actionHandler(action) {
  return async (event) => {
    const control = event.currentTarget;
    event.preventDefault();
    if (control.hasAttribute("aria-busy")) return;
    control.setAttribute("aria-busy", true);
    try {
      await action(event);
    } catch (error) {
      if (error.name !== "AbortError") toast(error.message);
    } finally {
      control.removeAttribute("aria-busy");
    }
  };
}

/**
 * A button, disabled if there is no `action`. It then says `props.whyOff` when it is pressed, and
 * stays focusable, so that keyboard users keep their place between turns.
 * @param {string} spec
 * @param {Action | null | false} action
 * @param {Props} props
 */
export function baseButton(spec, action, { whyOff, isSuggested, ...props }, ...children) {
  const explain = whyOff && (({ currentTarget }) => sayWhyOff(currentTarget, whyOff));
  const state = action
    ? { onclick: actionHandler(action), "aria-description": isSuggested ? "Suggested" : null }
    : { onclick: explain || null, "aria-description": whyOff || null };
  const classes = { ...props.class, suggested: isSuggested };
  return h(
    `button${spec}`,
    { type: "button", "aria-disabled": !action, ...state, ...props, class: classes },
    children,
  );
}

/** @type {(label: any, action: Action | null | false, options?: Props) => HTMLElement} */
export function button(label, action, { variant = "plain", symbol, ...props } = {}) {
  const own = { key: label, class: { [variant]: true }, ...props };
  return baseButton(".button", action, own, symbol && icon(symbol), label);
}

export function iconButton(label, symbol, action, props) {
  return baseButton(
    ".button.round",
    action,
    { "aria-label": label, title: label, ...props },
    icon(symbol),
  );
}

/** @type {(label: string, href: string, options?: Props) => HTMLElement} */
export function linkButton(label, href, { variant = "plain", symbol, ...props } = {}) {
  return h(
    "a.button",
    { href, class: { [variant]: true }, ...props },
    symbol && icon(symbol),
    label,
  );
}
