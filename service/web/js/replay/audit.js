// Audits a replay twice: in the browser, and on the server, which checks the rules and the signer.

import { get, requestJson } from "../api/http.js";
import { gamePath } from "../api/urls.js";
import { actsIn } from "../audit/acts.js";
import { failed } from "../audit/findings.js";
import { verifyPlayers } from "../audit/verify-players.js";
import { verify } from "../audit/verify.js";
import { listedKeys } from "../evidence/pins.js";
import { recordOf } from "../storage/records.js";

/**
 * Call `report` with `{browser}` findings, and again with `{browser, server, players}`
 * when the rest is known. `evidence` is the evidence file, if the user opened one.
 */
export async function auditReplay({ replay, file, evidence, hosted }, receipts, report) {
  const browser = await verify(replay, receipts);
  report({ browser });
  const server = await askServer(file);
  if (Object.values({ ...browser, ...server }).some(({ state }) => state === "failed")) {
    report({ browser, server });
    return;
  }
  const players = await judgePlayers(replay, evidence, hosted, server);
  report({ browser: { ...browser, ...players.checks }, server, players });
}

async function judgePlayers(replay, opened, hosted, server) {
  const isOwn = hosted || server.signer?.state === "passed";
  const keys = [replay.key, ...(isOwn ? await listedKeys().catch(() => []) : [])];
  try {
    const isNeeded = isOwn && (hosted || actsIn(replay.events).some(({ key }) => key));
    const { cautions, ...found } = await evidenceFor(replay, opened, isNeeded, hosted?.invite);
    const verdict = await verifyPlayers(replay, { ...found, keys, record: recordOf(replay.id) });
    if (found.evidence) verdict.cautions?.push(...cautions);
    return { ...verdict, evidence: found.evidence };
  } catch (error) {
    // If the server was out of reach, nothing has checked that the log keeps the rules.
    if (!(error instanceof TypeError)) throw error;
    return { checks: { statements: failed(null, "the log or its evidence makes no sense") } };
  }
}

/**
 * Resolves to the game's `evidence` file, or else to `whyNoEvidence`. A file that was opened by
 * mistake says nothing about this game, so it is only a caution.
 */
async function evidenceFor({ id }, opened, mayFetch, invite) {
  if (opened?.id === id) return { evidence: opened, cautions: [] };
  const cautions = opened ? ["the evidence file that you opened is for another game"] : [];
  if (!mayFetch) return { evidence: null, whyNoEvidence: cautions[0], cautions };
  try {
    return { evidence: await get(`${gamePath(id)}/evidence`, { invite }), cautions };
  } catch (error) {
    const whyNoEvidence = `the evidence file could not be fetched (${error.message})`;
    return { evidence: null, whyNoEvidence, cautions };
  }
}

async function askServer(file) {
  try {
    const { problems, signer } = await requestJson("POST", "/v1/replays/verify", { body: file });
    // The server lists a signer that it does not trust as one problem, which has no seq.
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
