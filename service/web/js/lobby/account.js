// Who is playing. A player is a name and a token, kept in this browser.

import { call, get } from "../api/http.js";
import { become, forget, me, players } from "../api/memory.js";
import { icon } from "../ui/art.js";
import { attempt, button, field, pressable } from "../ui/controls.js";
import { copyBox, dialog } from "../ui/dialogs.js";
import { h, patch } from "../ui/dom.js";
import { go } from "../ui/links.js";
import { capital } from "../ui/words.js";

const LOOKS = ["Speckled", "Plucky", "Fluffy", "Golden", "Dapper", "Sleepy", "Nimble", "Rusty"];
const BIRDS = ["Hen", "Bantam", "Pullet", "Chick", "Rooster", "Duck", "Goose", "Quail"];

const anyOf = (words) => words[Math.floor(Math.random() * words.length)];
const madeUpName = () => `${anyOf(LOOKS)} ${anyOf(BIRDS)} ${Math.floor(Math.random() * 990) + 10}`;

/** Left empty, it stands for the name that it suggests. */
export const nameInput = (props) =>
  h("input", { maxlength: 32, placeholder: madeUpName(), autocomplete: "nickname", ...props });

export async function register(input) {
  const name = input.value.trim() || input.placeholder;
  const known = players().find((player) => player.name === name);
  try {
    become(
      known ?? (await call("POST", "/v1/players", { body: JSON.stringify({ name }), token: null })),
    );
  } catch (error) {
    if (!input.value.trim()) input.placeholder = madeUpName();
    input.focus();
    throw error;
  }
}

/** A form of one field that shows its own failure, since a toast would lie behind the dialog. */
function shortForm(label, input, deed, action) {
  const failure = h("p.failure", { role: "alert" });
  const onsubmit = attempt(() =>
    action().catch((error) => {
      failure.textContent = capital(error.message);
    }),
  );
  return h(
    "form.short",
    { onsubmit },
    field(label, input),
    h("button.button.primary", null, deed),
    failure,
  );
}

function nameForm(label, close) {
  const input = nameInput({ autofocus: !me() });
  return shortForm(label, input, "That's me", () => register(input).then(() => close(true)));
}

/** Whether there is a player, after asking for a name if need be. */
export const needPlayer = async () =>
  Boolean(me() ?? (await dialog("Who is playing?", (close) => nameForm("Your name", close))));

function tokenForm(close) {
  const input = h("input", { autocomplete: "off", required: true, pattern: "\\s*[!-~]+\\s*" });
  return shortForm("A token from another device", input, "Use it", async () => {
    const token = input.value.trim();
    become({ name: (await get("/v1/me", { token })).name, token });
    close(true);
  });
}

async function showAccount() {
  const others = players().filter(({ name }) => name !== me()?.name);
  const hasChanged = await dialog(me() ? `Playing as ${me().name}` : "Who is playing?", (close) => [
    h(
      "div.row",
      null,
      others.map((player) =>
        button(`Switch to ${player.name}`, () => {
          become(player);
          close(true);
        }),
      ),
    ),
    nameForm(me() ? "A new player" : "Your name", close),
    h(
      "details",
      null,
      h("summary", null, "Use a player on another device"),
      me() && [
        h("p", null, "Whoever has this token can play as you."),
        copyBox("Your token", me().token),
      ],
      tokenForm(close),
    ),
    me() &&
      h(
        "details",
        null,
        h("summary", null, "Sign out"),
        h(
          "p",
          null,
          "This browser forgets the token. Without a copy of it, the name is lost for good.",
        ),
        button("Forget this player", () => {
          forget(me().token);
          close(true);
        }),
      ),
  ]);
  if (hasChanged) go();
}

export function drawAccount() {
  const name = me()?.name ?? "Guest";
  patch(
    document.getElementById("account"),
    pressable(
      ".account",
      showAccount,
      { "aria-label": `Player: ${name}` },
      icon("person"),
      h("bdi", null, name),
    ),
  );
}
