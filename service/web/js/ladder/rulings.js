// A ladder's disputes, on which its host rules; the public rulings; and the games not counted.

import { get, post } from "../api/http.js";
import { countOf, formatDate, joinWords, replaceControlsInLines } from "../common/text.js";
import { disputeDetails } from "../disputes/details.js";
import { button } from "../ui/buttons.js";
import { dialog } from "../ui/dialogs.js";
import { h } from "../ui/dom.js";
import { field } from "../ui/fields.js";
import { submitHandler } from "../ui/forms.js";
import { section } from "../ui/layout.js";
import { replayLink } from "../ui/links.js";
import { remote } from "../ui/remote.js";

const REASONS = new Map([
  ["abandoned", "nobody moved"],
  ["expired", "it ran out of time"],
  ["dispute_upheld", "a dispute was upheld"],
  ["discarded", "the server was restored from a backup"],
  ["absent", "all its entrants were away"],
]);

const gameAnchor = (id, text) => h("a", { href: replayLink(id) }, text ?? `Game ${id.slice(-6)}`);

export const uncountedPanel = ({ uncounted, hosted }) =>
  uncounted.length > 0 &&
  section(
    "Not counted",
    h(
      "ul.rulings",
      null,
      uncounted.map(({ game, reason }) =>
        h(
          "li",
          null,
          // A game that all its entrants missed was never played, so it has no replay.
          reason === "absent" ? "A game" : gameAnchor(game),
          hosted && reason === "abandoned"
            ? ": the host's runner was away"
            : `: ${REASONS.get(reason) ?? reason.replaceAll("_", " ")}`,
        ),
      ),
    ),
  );

export const rulingsPanel = (rulings) =>
  rulings.length > 0 &&
  section(
    "Rulings",
    h(
      "ul.rulings",
      null,
      rulings.map(({ game, name, status, ruling, by, at }) =>
        h(
          "li",
          null,
          gameAnchor(game),
          `: on ${formatDate(at)} the ${by} ${status} the dispute by `,
          h("bdi", null, name),
          h("blockquote", null, replaceControlsInLines(ruling)),
        ),
      ),
    ),
  );

const askForRuling = (title, hint, send) =>
  dialog(title, (close) => {
    const props = { name: "ruling", rows: 4, maxlength: 2000, required: true, autofocus: true };
    const reasons = h("textarea", props);
    return h(
      "form.stack",
      { onsubmit: submitHandler(() => send(reasons.value).then(close)) },
      field("Your reasons", reasons, `Anyone can read them. ${hint}`),
      h("button.button.primary", null, "Publish the ruling"),
    );
  });

/** The host's panel. The server audits each disputed game, so it should be read seldom. */
export function hostDisputes(path, redraw, onRuled) {
  let pagesWanted = 1;
  const list = remote(async () => {
    const disputes = [];
    let next = null;
    for (let page = 0; page < pagesWanted && (next || !page); page++) {
      const answer = await get(
        `${path}/disputes?${new URLSearchParams(next ? { cursor: next } : {})}`,
      );
      disputes.push(...answer.disputes);
      next = answer.next;
    }
    return { disputes, next };
  }, redraw);

  const rule = (dispute, status, title, hint) => async () => {
    const send = (ruling) => post(`${path}/rulings`, { dispute: dispute.id, status, ruling });
    if (await askForRuling(title, hint, send)) await Promise.all([list.refresh(), onRuled()]);
  };

  const entry = (dispute, host) =>
    h(
      "details.dispute",
      { key: dispute.id },
      disputeDetails(
        dispute,
        dispute.story.lines,
        h("a", { href: replayLink(dispute.game, { at: dispute.seq }) }, "See this moment"),
        ` in game ${dispute.game.slice(-6)}, against ${joinWords(dispute.players.filter((_, seat) => seat !== dispute.seat))}`,
      ),
      dispute.status === "open" &&
        dispute.players.includes(host) &&
        h("p", null, "You had a seat in this game, so only the server's operator can rule on it."),
      dispute.status === "open" &&
        !dispute.players.includes(host) &&
        h(
          "div.row",
          null,
          button("Uphold", rule(dispute, "upheld", "Uphold it", "The game will not count.")),
          button("Reject", rule(dispute, "rejected", "Reject it", "The result will stand.")),
        ),
    );

  const showMore = () => {
    pagesWanted++;
    return list.refresh();
  };

  return {
    start: list.start,
    reminder() {
      const open = list.value()?.disputes.filter(({ status }) => status === "open").length;
      return (
        open > 0 &&
        h("p.notice", { key: "disputes" }, `Awaiting a ruling, below: ${countOf(open, "dispute")}.`)
      );
    },
    draw: ({ creator }) =>
      section(
        "Disputes",
        list.draw(({ disputes, next }) => [
          disputes.length
            ? disputes.map((dispute) => entry(dispute, creator))
            : h("p", null, "Nobody has disputed a game."),
          h(
            "div.row",
            null,
            next && button("Show more", showMore),
            button("Check again", list.refresh),
          ),
        ]),
      ),
  };
}
