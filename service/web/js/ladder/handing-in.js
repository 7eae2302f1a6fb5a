// Sending the files that a user has chosen to a hosted ladder.

import { requestJson } from "../api/http.js";

const UPLOAD_MS = 120_000;
const MAIN_FILES = ["run", "bot.py", "bot.js"];

/** A chosen folder's files have its name first, which is left out. So are .git and the like. */
const pathsOf = (files) =>
  [...files]
    .map((file) => [file.webkitRelativePath.split("/").slice(1).join("/") || file.name, file])
    .filter(([path]) => !/(^|\/)(\.|__pycache__|__MACOSX)/.test(path));

/**
 * Pairs of an entrant's name, or null for the user's own, and its files with their paths. A host's
 * folder with no main file holds a class: a file, a folder or a zip for each student.
 */
export function botsIn(files, mayBeClass) {
  const paths = pathsOf(files);
  const isFolder = Boolean(files[0].webkitRelativePath);
  if (!mayBeClass || !isFolder || paths.some(([path]) => MAIN_FILES.includes(path.toLowerCase())))
    return [[null, paths]];
  const bots = new Map();
  for (const [path, file] of paths) {
    const [first, ...rest] = path.split("/");
    const name = rest.length ? first : first.replace(/\.[^.]*$/, "");
    bots.set(name, [...(bots.get(name) ?? []), [rest.join("/") || first, file]]);
  }
  return [...bots];
}

export function handIn(ladderPath, files, name, invite) {
  const body = new FormData();
  for (const [path, file] of files) body.append("file", file, path);
  const query = new URLSearchParams(name ? { name } : {});
  const options = { body, invite, mayWait: true, signal: AbortSignal.timeout(UPLOAD_MS) };
  return requestJson("POST", `${ladderPath}/submissions?${query}`, options);
}
