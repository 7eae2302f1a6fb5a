// Help in a game against the house: the Hint button, and the lessons of a guided first game.

import { get } from "../api/http.js";
import { gamePath } from "../api/urls.js";
import { pictures } from "../board/cards.js";
import { lessonsSeen, saveLessonsSeen } from "../storage/guides.js";
import { icon } from "../ui/art.js";
import { button } from "../ui/buttons.js";
import { h } from "../ui/dom.js";

const advice = (key, drawn, words, action) =>
  h("div.advice", { key }, h("span.picture", null, drawn), h("p", null, words), action);

/**
 * Returns `update(game)`, to call before each drawing; `suggested()`, the move to point at; and
 * `draw(scene)`, for the banner. A lesson comes at the player's move, so it never hurries them.
 */
export function createCoach(live, { invite, redraw }) {
  const { id } = live.table;
  let seen = lessonsSeen(id);
  let hint = null; // the server's answer for this step
  let fetchedStep = null;
  let askedAt = null;
  /** @type {{lesson: Lesson, step: number} | null} */
  let teaching = null;

  const isMyMove = () => live.table.legal.length > 0;
  const currentHint = () => (isMyMove() && hint?.step === live.table.step ? hint : null);
  // In a race the others' moves change the step, but a hint is wanted until the player's own.
  const ownMove = () => `${live.table.turn}/${live.folded?.lastMoves[live.table.you]?.seq}`;
  const isAsked = () => askedAt === ownMove();

  async function fetchHint() {
    fetchedStep = live.table.step;
    const answer = await get(`${gamePath(id)}/hint`, { invite });
    if (answer.step === live.table.step) hint = answer;
    redraw();
  }

  async function ask() {
    askedAt = ownMove();
    if (currentHint()) redraw();
    else await fetchHint();
  }

  function finishLesson() {
    saveLessonsSeen(id, (seen = [...seen, teaching.lesson.name]));
    teaching = null;
  }

  /** @param {Game} game */
  function update(game) {
    const { table } = live;
    if (teaching && teaching.step !== table.step) finishLesson();
    if (fetchedStep !== table.step) hint = fetchedStep = null;
    const left = seen ? game.guide.LESSONS.filter(({ name }) => !seen.includes(name)) : [];
    if (!isMyMove()) return;
    // If this fails, the game goes on without a lesson, and the Hint button says why.
    if (fetchedStep !== table.step && (left.length || isAsked())) fetchHint().catch(() => {});
    /** @param {Lesson} lesson */
    const isDue = ({ when, move }) => (when ? when(table) : move === currentHint()?.move.type);
    const lesson = teaching?.lesson ?? left.find(isDue);
    teaching = lesson ? { lesson, step: table.step } : null;
  }

  /** @type {(scene: Scene, lesson: Lesson) => HTMLElement} */
  function drawLesson(scene, { name, pictures: own, text, move }) {
    const [before, after] = own ?? [scene.game.guide.choiceOf(hint.move, scene).drawings];
    const next = () => {
      finishLesson();
      redraw();
    };
    const drawn = [pictures(before), after && [icon("forward"), pictures(after)]];
    return advice(name, drawn, text, !move && button("OK", next, { variant: "primary" }));
  }

  /** @param {Scene} scene */
  function drawHint(scene, { move, why }) {
    const { label, drawings } = scene.game.guide.choiceOf(move, scene);
    return advice("hint", pictures(drawings), [h("b", null, `${label}. `), why]);
  }

  /** @param {Scene} scene */
  function draw(scene) {
    if (scene.table.status !== "running") return null;
    const { whyNone } = scene.controls;
    const shown = isAsked() && currentHint();
    return [
      button("Hint", !whyNone && ask, { symbol: "bulb", whyOff: whyNone, class: { hint: true } }),
      // A screen reader tells of a change only in a region that was already there.
      h(
        "div.advice-region",
        { key: "advice", "aria-live": "polite" },
        shown ? drawHint(scene, shown) : teaching && drawLesson(scene, teaching.lesson),
      ),
    ];
  }

  const suggested = () => (isAsked() || teaching?.lesson.move ? currentHint()?.move : null);
  return { update, suggested, draw, isGuided: Boolean(seen) };
}
