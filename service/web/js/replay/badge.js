// The badge that shows the findings of a replay's audit.

import { icon } from "../ui/art.js";
import { button } from "../ui/buttons.js";
import { h } from "../ui/dom.js";
import { capitalize } from "../ui/text.js";

const CHECK_LABELS = {
  form: "The log is whole and in order",
  seed: "The seed was promised at the start",
  chain: "Every hash of the chain fits",
  shuffles: "Every shuffle and draw follows from the seed",
  signature: "The signature fits",
  receipts: "Your receipts fit",
  rules: "Every move, timeout and score keeps the rules",
  signer: "The signing key is this server's",
};
const ICONS = { passed: "yes", failed: "no", skipped: "unknown" };

function verdictOf(findings) {
  if (!findings) return ["skipped", "Checking…"];
  const { browser, server } = findings;
  const failures = Object.values({ ...browser, ...server }).filter(
    ({ state }) => state === "failed",
  );
  if (failures.length) {
    const first = Math.min(...failures.map(({ seq }) => seq ?? Infinity));
    return ["failed", first < Infinity ? `Not sound, from event ${first}` : "Not sound"];
  }
  if (!server) return ["skipped", "Checking…"];
  if (server.rules.state === "skipped") return ["skipped", "Partly checked"];
  return server.signer.state === "passed"
    ? ["passed", "Verified"]
    : ["skipped", "Sound, but signer unknown"];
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
        detail &&
          h(
            "small",
            null,
            own === "skipped" ? `Not confirmed: ${detail}.` : `No. ${capitalize(detail)}.`,
          ),
        seq && seek ? button(`Go to event ${seq}`, () => seek(seq)) : null,
      ),
    );
  const group = (where, checks) =>
    checks && [h("h3", null, where), h("ul", null, Object.entries(checks).map(item))];
  return h(
    "details.panel.badge",
    { key: state === "failed", open: state === "failed", "data-state": state },
    h(
      "summary",
      null,
      h("span.mark", null, icon(ICONS[state])),
      h("strong", { role: "status" }, title),
      h("small", null, "Audit"),
    ),
    group("Checked in this browser", findings?.browser),
    group("Checked by the server", findings?.server),
  );
}
