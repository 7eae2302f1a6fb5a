// Modal dialogs.

import { button, iconButton } from "./buttons.js";
import { h } from "./dom.js";

/** Open a dialog that shows `content(close)`. Resolves to the value that is passed to `close`. */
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
      h("div.stack.connection", { role: "alert" }),
    );
    document.body.append(box);
    box.showModal();
  });
}

export function confirmDialog(title, text, actionLabel) {
  return dialog(title, (close) => [
    h("p", null, text),
    h(
      "div.row",
      null,
      button(actionLabel, () => close(true), { variant: "primary" }),
      button("Not now", () => close(false), { autofocus: true }),
    ),
  ]);
}
