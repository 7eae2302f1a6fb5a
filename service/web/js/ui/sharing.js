// Text and links for the user to copy.

import { button } from "./buttons.js";
import { dialog } from "./dialogs.js";
import { h } from "./dom.js";

/** A read-only field with a button that copies it. `onCopy` is called when it has. */
export function copyBox(label, text, onCopy) {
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
    if (copied) onCopy?.();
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
    button("Copy", copy, { variant: "highlight" }),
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

export const shareDialog = (title, text, fragment) =>
  dialog(title, () => [h("p", null, text), linkBox(fragment)]);
