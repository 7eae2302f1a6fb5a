// The badge that shows the findings of a replay's audit.

import { shownText } from "../api/aliases.js";
import { countOf, replaceControls, sentence } from "../common/text.js";
import { icon } from "../ui/art.js";
import { button } from "../ui/buttons.js";
import { h } from "../ui/dom.js";
import { downloadFile } from "../ui/download.js";
import { verdictDetails } from "./verdict.js";

const CHECK_LABELS = {
  form: "The log is whole and in order",
  seed: "The seed was promised at the start",
  chain: "Every hash of the chain fits",
  shuffles: "Every shuffle and draw follows from the seed",
  signature: "The signature fits",
  receipts: "Your receipts fit",
  statements: "The players' signatures fit",
  record: "The log has only what you sent",
  rules: "Every move, timeout and score keeps the rules",
  signer: "The signing key is this server's",
};
const ICONS = { passed: "yes", failed: "no", skipped: "unknown", doubted: "unknown" };
const PREFIXES = { failed: "No. ", skipped: "Not confirmed. ", doubted: "" };

const plain = (text) => sentence(replaceControls(shownText(text)));

/** The failed checks, the most telling first: the earliest, and a broken rule before a hash. */
function failuresIn({ browser, server }) {
  const { chain, ...others } = { ...server, ...browser };
  return [...Object.values(others), chain]
    .filter(({ state }) => state === "failed")
    .sort((a, b) => (a.seq ?? Number.MAX_VALUE) - (b.seq ?? Number.MAX_VALUE));
}

function verdictOf(findings) {
  if (!findings) return ["skipped", "Checking…"];
  const { server, players } = findings;
  const [first] = failuresIn(findings);
  if (first) return ["failed", first.seq ? `Not sound, from event ${first.seq}` : "Not sound"];
  if (!server) return ["skipped", "Checking…"];
  if (server.rules.state === "skipped") return ["skipped", "Partly checked"];
  if (server.signer.state !== "passed") return ["skipped", "Sound, but signer unknown"];
  const { length } = players.cautions;
  return length ? ["skipped", `Sound, with ${countOf(length, "caution")}`] : ["passed", "Verified"];
}

export function auditBadge(findings, seek) {
  const [state, title] = verdictOf(findings);
  const item = ([name, { state: own, seq, detail }]) =>
    h(
      "li",
      { key: name, "data-check": name, "data-state": own },
      h("span.mark", { role: "img", "aria-label": own }, icon(ICONS[own])),
      h(
        "span",
        null,
        CHECK_LABELS[name],
        detail && h("small", null, PREFIXES[own] + plain(detail)),
        seq && seek ? button(`Go to event ${seq}`, () => seek(seq)) : null,
      ),
    );
  const group = (where, checks) =>
    checks && [h("h3", null, where), h("ul", null, Object.entries(checks).map(item))];
  const players = state === "failed" ? null : findings?.players;
  const leads = state === "failed" ? [failuresIn(findings)[0].detail] : (players?.cautions ?? []);
  const download = () =>
    downloadFile(`roost-${players.evidence.id}.evidence.json`, JSON.stringify(players.evidence));
  return h(
    "details.panel.badge",
    { key: leads.length > 0, open: leads.length > 0, "data-state": state },
    h(
      "summary",
      null,
      h("span.mark", null, icon(ICONS[state])),
      h("strong", { role: "status" }, title),
      h("small", null, "Audit"),
    ),
    leads.map((text) => h("p.lead", null, plain(text))),
    group("Checked in this browser", findings?.browser),
    group("Checked by the server", findings?.server),
    players && verdictDetails(players),
    players?.evidence && button("Download the evidence file", download, { symbol: "download" }),
  );
}
