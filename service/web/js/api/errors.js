// What a failed request throws.

/** `code` is the API's error code, and `retryAfter` is in seconds. */
export class ApiError extends Error {
  constructor(code, detail, retryAfter = 0) {
    super(detail);
    this.code = code;
    this.retryAfter = retryAfter;
  }

  /** Whether the same request may succeed later. */
  get isTemporary() {
    return this.code === "unavailable" || this.code === "rate_limited";
  }
}

export const unreachable = () =>
  new ApiError("unavailable", "the server cannot be reached; try again shortly");
