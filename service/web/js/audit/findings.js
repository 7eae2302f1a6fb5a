// The result of one check.

export const PASSED = { state: "passed" };

export const failed = (seq, detail) => ({ state: "failed", seq, detail });

export const skipped = (detail) => ({ state: "skipped", detail });
