// Checks that a replay has the right fields, and that its events are in order.

import { failed, PASSED } from "./findings.js";

const TIMESTAMP = /^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z$/;

export const isTimestamp = (value) => typeof value === "string" && TIMESTAMP.test(value);

/** Whether `value` has just these fields. `names` are sorted, and joined by commas. */
export const hasFields = (value, names) =>
  Object.keys(value ?? {})
    .sort()
    .join() === names;

export function checkForm(replay) {
  const { events } = replay;
  for (const [index, event] of events.entries()) {
    const seq = index + 1;
    if (
      !hasFields(event, "at,data,hash,seq,type") ||
      typeof event.data !== "object" ||
      !event.data
    ) {
      return failed(seq, "it lacks a field of an event, or has one too many");
    }
    if (event.seq !== seq) return failed(seq, "an event is missing or out of order");
    if (!isTimestamp(event.at) || event.at < events[index - 1]?.at) {
      return failed(seq, "its time is malformed, or goes back");
    }
    if ((event.type === "created") !== (seq === 1))
      return failed(seq, "a log is created once, at its start");
    if ((event.type === "finished") !== (seq === events.length)) {
      return failed(seq, "a log finishes once, at its end");
    }
  }
  if (!hasFields(replay, "events,format,game,id,key,signature,version")) {
    return failed(null, "the file lacks a field, or has one too many");
  }
  const isLabelled =
    events.length && replay.id === events[0].data.id && replay.game === events[0].data.game;
  return isLabelled ? PASSED : failed(null, "the file's id or game is not its log's");
}
