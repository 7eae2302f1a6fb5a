// The errors that the app expects.

/**
 * `code` is the API's error code, `retryAfter` is in seconds, and `field` names the part of the
 * request that was wrong, such as "seats.1.player".
 */
export class ApiError extends Error {
  constructor(code, detail, retryAfter = 0, field = null) {
    super(detail);
    this.code = code;
    this.retryAfter = retryAfter;
    this.field = field;
  }

  /** Whether the same request may succeed later. */
  get isTemporary() {
    return this.code === "unavailable" || this.code === "rate_limited";
  }
}

export const unreachable = () => new ApiError("unavailable", "the server is out of reach");

/** A game or a file that is newer than this app. */
export class TooNewError extends Error {
  constructor(what) {
    super(`${what} is too new for this web app`);
  }
}
