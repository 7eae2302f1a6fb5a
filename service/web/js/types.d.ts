// The shapes that several folders share. Only the type checker reads this file.
// /openapi.json describes the server's answers in full.

type Props = Record<string, any>;
type Action = (event?: any) => unknown;
type Move = { type: string } & Record<string, any>;

/** The element that `h` makes for "tag.class". */
type ElementFor<Spec> = Spec extends `${infer Tag}.${string}`
  ? ElementFor<Tag>
  : Spec extends keyof HTMLElementTagNameMap
    ? HTMLElementTagNameMap[Spec]
    : HTMLElement;

interface Seat {
  seat: number;
  name: string | null;
  kind: "open" | "reserved" | "player" | "bot";
}

/** A game as one viewer sees it. One that is folded from events lacks the optional fields. */
interface Snapshot {
  id: string;
  game: string;
  creator: string | null;
  options: Record<string, any>;
  status: "waiting" | "running" | "finished";
  seats: Seat[];
  seq: number;
  step: number;
  turn: number;
  awaiting: number[];
  left: number[];
  result: { winners: number[]; ranks: number[]; reason: string } | null;
  you: number | null;
  deadline: string | null;
  view: any;
  legal?: Move[];
  hash?: string;
  ladder?: string | null;
  invite?: string;
  seat_key?: string | null;
  declined_by?: number;
}

/** What a game's hand controls use to choose and send a move. */
interface Controls {
  /** The moves that can be sent now. */
  legal: Move[];
  /** Why there are none, if the reason is not in the game. */
  holdUp: string | false;
  /** Why every control is off, if there is no legal move. */
  whyNone: string | false;
  /** A short message about the player's last tap. */
  notice: string | null;
  /** What the player has tapped so far. `choose` replaces it. */
  choice: Record<string, any>;
  choose(choice: Record<string, any>): void;
  send(move: Move): Promise<void>;
  /** An action that sends the first legal move with all the fields of `part`, if there is one. */
  actionFor(part: Record<string, any>): Action | undefined;
  /** Buttons for `offers`. Until the next choice, one that is withdrawn keeps its place, disabled. */
  steadyButtons(list: string, offers: Offer[]): Element[];
  /** Whether the hint that is shown is a move with all the fields of `part`. */
  suggests(part: Record<string, any>): boolean;
}

interface Offer {
  label: string;
  drawings: string[];
  action: Action;
  /** The fields of the moves that it leads to. */
  part: Record<string, any>;
}

/** Everything that the drawing functions need. */
interface Scene {
  game: Game;
  table: Snapshot;
  names: string[];
  /** The names, with those that begin alike cut down to where they differ. */
  briefNames: string[];
  bubbles: ({ text: string; seq: number } | null)[];
  timeouts: number[];
  lastMoves: ({ seq: number; by: string; move: Move } | null)[];
  leftBecause: (string | null)[];
  news: string | false | undefined;
  controls?: Controls | null;
  openViews?: any[] | null;
  latest?: string;
  isLive?: boolean;
  isVoided?: boolean;
  sitAction?: (seat: number) => Action | false;
}

/** One idea of a guided game. It is shown when `move` is the best type of move, or `when` holds. */
interface Lesson {
  name: string;
  /** Drawings before and after an arrow. Without them, those of the move are shown. */
  pictures?: [string[], string[]?];
  text: string;
  move?: string;
  when?: (table: Snapshot) => boolean;
}

/** A game's about.js. */
interface GameFacts {
  name: string;
  title: string;
  summary: string;
  mascot: string;
  cover: string[];
  defaultSeats: number;
  minSeats: number;
  maxSeats: number;
  rulesVersions: number[];
  optionNames: string[];
  moveDefaults?: Record<string, object>;
  endings: Record<string, string>;
  /** The options of its guided first game. */
  guidedOptions: Record<string, any>;
  load(): Promise<{ default: GameParts }>;
}

/** A game's index.js. */
interface GameParts {
  scoreName: string;
  score(view: any, seat: number): number;
  progress(turn: number, options: Snapshot["options"]): string;
  isReplayStep?(event: any): boolean;
  stylesheet: string;
  state: {
    setup(seats: number): any;
    evolve(state: any, event: any): any;
    view(state: any, viewer: number | null): any;
    keepsWaitOpen?(move: Move): boolean;
    turnStartedBy?(event: any): number | null;
  };
  narration: {
    describeMove(move: Move, seat: number, names: string[]): Record<string, any>;
    describeEvent(event: any, names: string[]): Record<string, any> | null;
    describeDeal?(event: any, names: string[]): string | null;
    prompt?(table: Snapshot, names: string[]): string | false | null;
    MANY_AWAITED?: string;
  };
  options: {
    createForm(redraw: () => void): {
      fields(): Element;
      seatFields?(seat: any): Element | false;
      values(seats: any[]): object;
    };
    describe?(options: any): string;
    ON_ONE_DEVICE?: object;
  };
  rules: { aim: string; entries: any[][]; rulings: string[] };
  guide: {
    LESSONS: Lesson[];
    /** A move as its player would choose it. */
    choiceOf(move: Move, scene: Scene): { label: string; drawings: string[] };
  };
  drawBoard(scene: Scene): Element;
  drawHandControls(scene: Scene): unknown[];
  createShuffleCheck(randomness: any, seats: number, options: any): (event: any) => object;
}

type Game = GameFacts & GameParts;
