// Audits a replay twice: in the browser, and on the server, which checks the rules and the signer.

import { requestJson } from "../api/http.js";
import { verify } from "../audit/verify.js";

/**
 * Call `report` with `{browser}` findings, and again with `{browser, server}` when those arrive.
 */
export async function auditReplay(replay, file, receipts, report) {
  const browser = await verify(replay, receipts);
  report({ browser });
  report({ browser, server: await askServer(file) });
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
