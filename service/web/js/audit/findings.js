// The result of one check.

export const PASSED = { state: "passed" };

export const failed = (seq, detail) => ({ state: "failed", seq, detail });

export const skipped = (detail) => ({ state: "skipped", detail });

/** Something that is a fault unless the user knows better. */
export const doubted = (seq, detail) => ({ state: "doubted", seq, detail });
