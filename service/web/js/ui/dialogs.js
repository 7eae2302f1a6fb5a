// Modal dialogs: the frame, a yes-or-no question, and a link to hand on.

import { button, iconButton } from "./controls.js";
import { h } from "./dom.js";

/** Resolves, once closed, with what `content` passed to the `close` that it is given. */
export function dialog(title, content) {
  return new Promise((resolve) => {
    let answer;
    const close = (value) => {
      answer = value;
      box.close();
    };
    const onclose = () => {
      box.remove();
      resolve(answer);
    };
    const box = h(
      "dialog",
      { "aria-label": title, onclose },
      h(
        "header",
        null,
        h("h2", null, title),
        iconButton("Close", "no", () => close()),
      ),
      content(close),
    );
    document.body.append(box);
    box.showModal();
  });
}

export function confirmed(title, text, deed) {
  return dialog(title, (close) => [
    h("p", null, text),
    h(
      "div.row",
      null,
      button(deed, () => close(true), { look: "primary" }),
      button("Not now", () => close(false), { autofocus: true }),
    ),
  ]);
}

/** A read-only field with a button that copies it. */
export function copyBox(label, text) {
  const copy = async ({ currentTarget }) => {
    const [input, , outcome] = currentTarget.parentElement.children;
    input.select();
    // Over plain http there is no navigator.clipboard.
    const copied = navigator.clipboard
      ? await navigator.clipboard.writeText(text).then(
          () => true,
          () => false,
        )
      : document.execCommand("copy");
    outcome.textContent = copied ? "Copied." : "It is selected: copy it from the field.";
  };
  return h(
    "div.copy",
    null,
    h("input", {
      readonly: true,
      value: text,
      "aria-label": label,
      onfocus: (e) => e.target.select(),
    }),
    button("Copy", copy, { look: "sunny" }),
    h("small", { role: "status" }),
  );
}

export function linkBox(fragment) {
  const isLocal = ["localhost", "127.0.0.1", "[::1]"].includes(location.hostname);
  return [
    copyBox("Link", new URL(fragment, location.href).href),
    isLocal &&
      h(
        "small",
        null,
        "This address works only on this computer. For other devices, serve with --host 0.0.0.0 ",
        "and open Roost by the computer's network address.",
      ),
  ];
}

export const share = (title, text, fragment) =>
  dialog(title, () => [h("p", null, text), linkBox(fragment)]);
