// A player's joins, leaves and commands. Each is signed, recorded, and checked against its answer:
// "What a client does" in docs/spec/evidence.md.

import { ApiError } from "../api/errors.js";
import { get, post } from "../api/http.js";
import { gamePath } from "../api/urls.js";
import { boundKey, isSameCommand } from "../audit/acts.js";
import { pageSignal } from "../common/page.js";
import { currentPlayer } from "../storage/players.js";
import { saveReceipt } from "../storage/receipts.js";
import { addToRecord, recordOf } from "../storage/records.js";
import { toast } from "../ui/toast.js";
import { requireNoMismatch, stopOnMismatch } from "./mismatch.js";
import { newEntropy, signerOf } from "./player-key.js";
import { receiptProofError } from "./receipt-proofs.js";

const RESIGNATION_TRIES = 8;

/** A request's options. In pass-and-play, `player` need not be the tab's own. */
const sentAs = (player, invite) =>
  player?.token === currentPlayer()?.token ? { invite } : { invite, token: player.token };

/**
 * Take a seat. The entropy is sent only once the server has signed its commitment to a seed.
 * @param {string} id
 * @param {{seat?: number, invite?: string, player?: any}} [options]
 */
export async function joinTable(id, { seat = null, invite, player = currentPlayer() } = {}) {
  const page = pageSignal();
  const { events, opened, you } = await openLobby(player, id, invite);
  if (you !== null) return;
  const signer = await signerOf(player.name);
  const entropy = newEntropy(signer);
  const sent = { game: id, name: player.name, seat, step: 0, command: { type: "join", entropy } };
  const signed = await signedField(sent, opened, signer?.key, signer);
  sent.seen = { seq: opened.seq, hash: opened.hash };
  const body = { seat: seat ?? undefined, entropy, signed };
  let isOfOtherDevice = false;
  page.throwIfAborted();
  await exchange(player, sent, "join", body, invite, (answer) => {
    const { type, data, seq } = answer.events.at(-1);
    if (answer.events[0].hash !== events[0].hash) return "it changed the seed after your entropy";
    // Another tab may have joined first, so any join in the record will do.
    const isLogged = ({ sent: each }) =>
      each?.name === data.name &&
      each.command.type === "join" &&
      each.command.entropy === data.entropy &&
      data.seat === (each.seat ?? answer.you);
    const isOwn = [{ sent }, ...recordOf(id)].some(isLogged);
    // So may another device, with its own entropy. The audit will say that it is not this one's.
    const hasOwnKey = signer && boundKey(data.entropy) === signer.key;
    isOfOtherDevice = !isOwn && data.entropy !== null && data.entropy !== entropy && !hasOwnKey;
    const isJoin = type === "joined" && seq === answer.opened.seq && data.name === player.name;
    return isJoin && (isOwn || isOfOtherDevice)
      ? null
      : "it did not seat you with the entropy that you sent";
  });
  if (isOfOtherDevice) toast("the server says that you sat down on another device first");
}

/** Give a seat back before the start. `table` is the player's snapshot. */
export async function leaveTable(table, invite) {
  const player = currentPlayer();
  const { opened } = await openLobby(player, table.id, invite);
  const sent = sentAt(table, 0, { type: "leave" });
  const signed = await signedField(sent, opened, table.seat_key, await signerOf(sent.name));
  await exchange(player, sent, "leave", { signed }, invite, ({ events: [{ type, data }] }) =>
    type === "unseated" && data.seat === table.you ? null : "it did not give your seat back",
  );
}

/** Send a move with its `step`, or a resignation. Resolves to the new snapshot. */
export async function sendCommand(
  table,
  { step = table.step, ...command },
  invite,
  player = currentPlayer(),
) {
  for (let tries = 1; ; tries++) {
    try {
      return await sendOnce(player, table, step, command, invite);
    } catch (error) {
      // A resignation names a wait too, and the others may move on while it is on its way.
      if (error.code !== "stale" || command.type !== "resign" || tries === RESIGNATION_TRIES)
        throw error;
      table = await get(gamePath(table.id), sentAs(player, invite));
      step = table.step;
    }
  }
}

async function sendOnce(player, table, step, command, invite) {
  const needsStep = table.seat_key || command.type !== "resign";
  const sent = sentAt(table, needsStep ? step : null, command);
  const signed = await signedField(sent, table, table.seat_key, await signerOf(sent.name));
  sent.seen = { seq: table.seq, hash: table.hash };
  const body = { ...command, step: sent.step ?? undefined, signed };
  return exchange(player, sent, "commands", body, invite, ({ events: [event] }) => {
    const { type, data, seq } = event;
    const isAsSent =
      command.type === "resign"
        ? type === "left" && data.reason === "resigned" && data.seats[0] === table.you
        : type === "moved" &&
          data.seat === table.you &&
          data.by === "player" &&
          isSameCommand(table.game, command, data.move);
    return isAsSent && seq > table.seq ? null : "it logged another move than the one you sent";
  });
}

function sentAt({ id, seats, you }, step, command) {
  return { game: id, name: seats[you].name, seat: you, step, command };
}

/** The `signed` of a request. Without the seat's own key it is an unsigned override. */
async function signedField(sent, { seq, hash }, seatKey, signer) {
  if (!seatKey) return undefined;
  const seen = { seq, hash };
  const replaces = signer?.key === seatKey ? null : seatKey;
  if (!signer) return { seen, replaces };
  const { key, signature } = await signer.sign("statement", { ...sent, seen, replaces });
  return { seen, key, replaces, signature };
}

async function openLobby(player, id, invite) {
  requireNoMismatch(id);
  const answer = await get(`${gamePath(id)}/commitment`, sentAs(player, invite));
  const earlier = recordOf(id).find(({ receipt }) => receipt?.seq === 1)?.receipt;
  await requireFit(player, id, null, answer, ({ events: [created], receipt }) => {
    if (created.type !== "created" || created.data.id !== id || receipt.hash !== created.hash)
      return "it did not sign its commitment to a seed";
    return earlier && earlier.hash !== created.hash ? "it changed the seed of this table" : null;
  });
  saveReceipt(answer.receipt);
  if (!earlier) addToRecord(id, { receipt: answer.receipt });
  return answer;
}

async function exchange(player, facts, route, body, invite, errorIn) {
  const id = facts.game;
  const sent = { ...facts, signature: body.signed?.signature };
  requireNoMismatch(id);
  addToRecord(id, { sent });
  // A move is worth sending after its page is left. A seat is not worth taking.
  const options = { ...sentAs(player, invite), outlivesPage: route === "commands" };
  const answer = await post(`${gamePath(id)}/${route}`, body, options).catch((error) => {
    if (error instanceof ApiError) addToRecord(id, { code: String(error.code), failed: sent });
    if (error.note) addToRecord(id, { note: error.note });
    throw error;
  });
  await requireFit(player, id, { ...facts, ...body.signed }, answer, errorIn);
  addToRecord(id, { receipt: answer.opened });
  return answer;
}

async function requireFit(player, id, sent, answer, errorIn) {
  const problem = (await receiptProofError(player, id, answer)) ?? errorIn(answer);
  if (problem) stopOnMismatch(player, id, problem, sent, answer);
}
