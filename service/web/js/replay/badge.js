// The audit of a replay: this browser's checks, and the server's of the rules and the signer.

import { call } from "../api/http.js";
import { verify } from "../audit/verify.js";
import { icon } from "../ui/art.js";
import { button } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { capital } from "../ui/words.js";

const CHECKS = {
  form: "The log is whole and in order",
  seed: "The seed was promised at the start",
  chain: "Every hash of the chain fits",
  shuffles: "Every shuffle and draw follows from the seed",
  signature: "The signature fits",
  receipts: "Your receipts fit",
  rules: "Every move, timeout and score keeps the rules",
  signer: "The signing key is this server's",
};
const MARKS = { passed: "yes", failed: "no", skipped: "unknown" };

/** Tells `report` the findings `{here, server}`: first this browser's, then with the server's. */
export async function audit(replay, file, receipts, report) {
  const here = await verify(replay, receipts);
  report({ here });
  report({ here, server: await askServer(file) });
}

async function askServer(file) {
  try {
    const { problems, signer } = await call("POST", "/v1/replays/verify", { body: file });
    // Any signer but a trusted one is itself one of the problems, with no seq.
    const hasOthers = problems.length > (signer === "trusted" ? 0 : 1);
    const problem = hasOthers && (problems.find(({ seq }) => seq !== null) ?? problems[0]);
    const signers = {
      trusted: { state: "passed" },
      untrusted: {
        state: "skipped",
        detail: "it is another's, and anyone can sign a made-up game",
      },
      unsigned: { state: "failed", seq: null, detail: "the file is not signed" },
      bad_signature: {
        state: "failed",
        seq: null,
        detail: "the file was changed after it was signed",
      },
    };
    return {
      rules: problem ? { state: "failed", ...problem } : { state: "passed" },
      signer: signers[signer],
    };
  } catch (error) {
    return { rules: { state: "skipped", detail: error.message } };
  }
}

function verdictOf(findings) {
  if (!findings) return ["skipped", "Checking…"];
  const { here, server } = findings;
  const failures = Object.values({ ...here, ...server }).filter(({ state }) => state === "failed");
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

export function badge(findings, seek) {
  const [state, title] = verdictOf(findings);
  const item = ([name, { state: own, seq, detail }]) =>
    h(
      "li",
      { key: name, "data-check": name, "data-state": own },
      h("span.mark", { role: "img", "aria-label": own }, icon(MARKS[own])),
      h(
        "span",
        null,
        CHECKS[name],
        detail &&
          h(
            "small",
            null,
            own === "skipped" ? `Not confirmed: ${detail}.` : `No. ${capital(detail)}.`,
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
      h("span.mark", null, icon(MARKS[state])),
      h("strong", { role: "status" }, title),
      h("small", null, "Audit"),
    ),
    group("Checked in this browser", findings?.here),
    group("Checked by the server", findings?.server),
  );
}
