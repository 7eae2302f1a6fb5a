// The heading and the banner above the board: whose move it is, or who won.

import { joinWords } from "../common/text.js";
import { art } from "../ui/art.js";
import { h } from "../ui/dom.js";
import { pageHeading } from "../ui/layout.js";
import { describeDeclining, describeResult, VOIDED } from "./names.js";
import { rulesButton } from "./rules-dialog.js";

const WHY_OUT = {
  resigned: "You resigned.",
  timeouts: "You ran out of time three times in a row.",
};

/**
 * What a player must know about their own seat, as `[title, detail]`, if anything.
 * @param {Scene} scene
 */
function ownState({ table, controls, leftBecause }) {
  if (!controls) return null;
  if (table.left.includes(table.you)) return ["You are out", WHY_OUT[leftBecause[table.you]]];
  return !table.result && controls.holdUp && [controls.holdUp];
}

/** @param {Scene} scene */
function headline(scene) {
  const { table, names, controls, game, latest, isVoided } = scene;
  const { result, awaiting, you } = table;
  const own = ownState(scene);
  if (result) {
    const outcome = describeResult(game.name, result, names);
    if (table.declined_by !== undefined) return [describeDeclining(table), `${outcome}.`];
    if (isVoided) return [VOIDED, `At the table, ${outcome}.`];
    if (controls && result.winners.includes(you)) return ["You win!", `${outcome}.`];
    return own ? [own[0], `${own[1] ?? ""} ${outcome}.`] : [outcome];
  }
  if (own) return own;
  if (table.status === "waiting") return ["Waiting for players"];
  const prompt = game.narration.prompt?.(table, names);
  if (controls && awaiting.includes(you)) return ["Your move!", prompt];
  if (!awaiting.length) return [latest ?? "The table plays on"];
  if (awaiting.length > 2)
    return [game.narration.MANY_AWAITED ?? `${awaiting.length} players to move`];
  return [`${joinWords(awaiting.map((seat) => names[seat]))} to move`, prompt];
}

const progressOf = ({ game, table }) => table.turn > 0 && game.progress(table.turn, table.options);

/** What the clock played for the player, until they next move by themselves. */
function timeoutNote(scene) {
  const last = scene.lastMoves[scene.table.you];
  if (last?.by !== "timeout") return null;
  return `Time ran out. The clock chose for you: ${scene.game.guide.choiceOf(last.move, scene).label}.`;
}

/** @param {Scene} scene */
export function banner(scene, ...extras) {
  const { game, table, controls } = scene;
  const [title, detail] = headline(scene);
  const isOut = controls && table.left.includes(table.you);
  const isPlaying = controls && !isOut && table.status === "running";
  const isWarned = isPlaying && scene.timeouts[table.you] === 2;
  const note = isPlaying && (controls.notice ?? timeoutNote(scene));
  const classes = {
    yours: controls && !controls.holdUp && table.awaiting.includes(table.you),
    over: table.result,
    out: isOut || scene.isVoided,
  };
  return h(
    "div.banner",
    { class: classes, "data-seq": table.seq, "data-step": table.step },
    table.result?.winners.length > 0 && !classes.out && art("rosette"),
    h(
      "p",
      { role: scene.isLive ? "status" : null },
      h("strong", null, title),
      // On a phone the heading scrolls away, so the banner has its turn and its Rules button too.
      isPlaying && h("span.in-view", { "aria-hidden": true }, progressOf(scene)),
      detail && h("span", null, detail),
    ),
    isPlaying && rulesButton(game, { class: { "in-view": true } }),
    extras,
    note && h("p.note", { role: "status" }, note),
    isWarned &&
      h("p.warning", { role: "alert" }, "Two timeouts in a row. One more and you are out!"),
  );
}

export function tableHeading(scene, mode, ...tools) {
  const line = [mode, progressOf(scene)].filter(Boolean).join(" · ");
  return pageHeading(scene.game.title, line, ...tools);
}
