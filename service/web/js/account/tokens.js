// A player's tokens: one for each program or device, to make and to revoke.

import { get, post, request } from "../api/http.js";
import { formatDate } from "../common/text.js";
import { button } from "../ui/buttons.js";
import { confirmDialog, dialog } from "../ui/dialogs.js";
import { h, patch } from "../ui/dom.js";
import { checkbox, field } from "../ui/fields.js";
import { submitHandler } from "../ui/forms.js";
import { remote } from "../ui/remote.js";
import { copyBox } from "../ui/sharing.js";

function tokenRow({ id, label, scope, current, created_at: createdAt }, onRevoked) {
  const revoke = async () => {
    if (!(await confirmDialog(`Revoke ${label}?`, "It stops working at once.", "Revoke it")))
      return;
    await request("DELETE", `/v1/me/tokens/${id}`);
    await onRevoked(id);
  };
  const facts = [scope === "read" ? "Reads only" : "Full", createdAt && formatDate(createdAt)];
  return h(
    "li.row.token",
    { key: id },
    h("span", null, h("bdi", null, label), h("small", null, facts.filter(Boolean).join(" · "))),
    current
      ? h("b", null, "In use here")
      : button("Revoke", revoke, { "aria-label": `Revoke ${label}` }),
  );
}

export function showTokens() {
  const box = h("div.stack");
  const tokens = remote(() => get("/v1/me/tokens"), draw);
  let made = null;
  let isReadOnly = true;

  async function create({ currentTarget }) {
    const { label } = currentTarget.elements;
    made = await post("/v1/me/tokens", { label: label.value, scope: isReadOnly ? "read" : "full" });
    label.value = "";
    await tokens.start();
  }

  function forget(id) {
    if (made?.id === id) made = null;
    return tokens.start();
  }

  function draw() {
    const list = (found) =>
      h(
        "ul.stack",
        null,
        found.tokens.map((it) => tokenRow(it, forget)),
      );
    patch(box, [
      h("p", null, "Give each program its own token. You can then revoke it, and stay signed in."),
      h("div", { key: "list" }, tokens.draw(list)),
      h(
        "form.stack",
        { key: "form", onsubmit: submitHandler(create) },
        field("What is it for?", h("input", { name: "label", maxlength: 32, required: true })),
        checkbox("It may only read", isReadOnly, (checked) => {
          isReadOnly = checked;
          draw();
        }),
        h("small", null, "Even then, it sees your cards and your private games."),
        h("button.button.primary", null, "Make a token"),
      ),
      made &&
        h(
          "div.stack",
          { key: made.id, role: "status" },
          h("p", null, "Copy it now. It is not shown again."),
          copyBox(`The token for ${made.label}`, made.token),
        ),
    ]);
  }

  draw();
  tokens.start();
  return dialog("Your tokens", () => box);
}
