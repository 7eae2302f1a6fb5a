// A hosted ladder's panel: hand in a bot, and see how its trials went.

import { ensurePlayer } from "../account/sign-in.js";
import { get, getBlob } from "../api/http.js";
import { SERVER_URL } from "../api/urls.js";
import { formatDate, replaceControlsInLines, sentence } from "../common/text.js";
import { currentPlayer } from "../storage/players.js";
import { actionHandler, button } from "../ui/buttons.js";
import { h } from "../ui/dom.js";
import { downloadFile } from "../ui/download.js";
import { field } from "../ui/fields.js";
import { section } from "../ui/layout.js";
import { remote } from "../ui/remote.js";
import { copyBox } from "../ui/sharing.js";
import { enteringCommand } from "./entering.js";
import { botsIn, handIn } from "./handing-in.js";

const STATUSES = {
  waiting: "awaits its trial",
  passed: "passed",
  failed: "failed",
  skipped: "replaced",
};

export function submissionsPanel(path, redraw) {
  const list = remote(() => get(`${path}/submissions`), redraw);
  const errors = new Map();
  const typed = { code: "", name: "" };
  let refusals = [];

  async function send(files, isHost) {
    if (!files.length || !(await ensurePlayer())) return;
    refusals = [];
    for (const [inClass, own] of botsIn(files, isHost && !typed.name)) {
      const name = inClass ?? typed.name;
      await handIn(path, own, name, typed.code).catch(({ message }) =>
        refusals.push(`${name ? `${name}'s bot` : "It"} is not handed in. ${sentence(message)}`),
      );
    }
    await list.refresh();
  }

  function form({ needs_code: needsCode, invitations }, isHost) {
    const text = (name) =>
      h("input", {
        autocomplete: "off",
        oninput: ({ target }) => (typed[name] = target.value.trim()),
      });
    const onchange = actionHandler(({ target }) =>
      send([...target.files], isHost).finally(() => (target.value = "")),
    );
    const chooser = (label, props) =>
      h(
        "label.button.plain",
        { key: label },
        label,
        h("input.visually-hidden", { type: "file", onchange, ...props }),
      );
    const isKnown = isHost || list.value()?.submissions.length > 0;
    return h(
      "div.stack",
      { key: "form" },
      needsCode &&
        !isKnown &&
        field(invitations ? "Your invitation" : "Entry code", text("code"), "The host has it."),
      isHost &&
        field(
          "For whom",
          text("name"),
          "Left empty, a folder is a class: a file, folder or zip named after each student.",
        ),
      h(
        "div.row",
        null,
        chooser("Hand in a file or zip"),
        chooser("Hand in a folder", { webkitdirectory: true }),
      ),
      refusals.map((refusal) => h("p.failure", { role: "alert" }, refusal)),
    );
  }

  function entry({ id, name, version, digest, status, trial, has_files: hasFiles, ...about }) {
    const ontoggle = actionHandler(async ({ target }) => {
      if (target.open) errors.set(id, (await get(`${path}/submissions/${id}`)).errors);
      redraw();
    });
    const save = async () =>
      downloadFile(`${name}-${version}.zip`, await getBlob(`${path}/submissions/${id}/zip`));
    return h(
      "details.dispute",
      { key: `${id} ${status}`, ontoggle },
      h(
        "summary",
        null,
        h("span", null, h("bdi", null, `${name}@${version}`)),
        h("span.tag", null, STATUSES[status]),
      ),
      h("p", null, `Handed in by the ${about.by} on ${formatDate(about.submitted_at)}. `, trial),
      errors.get(id) &&
        h("pre.bot-errors", { tabindex: 0 }, replaceControlsInLines(errors.get(id))),
      h("p", null, h("small.digest", null, `SHA-256: ${digest}`)),
      hasFiles && button("Download", save, { symbol: "download" }),
    );
  }

  const listing = (ladder, isHost) => (answer) => [
    ladder.status === "running" &&
      !answer.has_runner &&
      h(
        "div.stack",
        { key: "runner" },
        h("p", null, "The host's runner is not playing now, so trials and games wait."),
        isHost &&
          copyBox("The runner's command", `roost ladder run ${ladder.id} --url ${SERVER_URL}`),
      ),
    answer.submissions
      .toReversed()
      .sort((a, b) => a.name.localeCompare(b.name))
      .map(entry),
  ];

  return {
    refresh: () => currentPlayer() && list.start(),
    draw: (ladder, isHost) =>
      section(
        isHost ? "Submissions" : "Hand in your bot",
        ladder.status === "running" && [
          h(
            "p",
            null,
            "A bot is a .py or .js file, or a folder or zip with a bot.py, a bot.js or a script named run. ",
            "It plays a trial game first. If that fails, the last good version plays on.",
          ),
          form(ladder, isHost),
          !isHost && enteringCommand(ladder),
        ],
        currentPlayer() && list.draw(listing(ladder, isHost)),
      ),
  };
}
