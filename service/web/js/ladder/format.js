// Formatting that a ladder's tables and chart share.

import { h } from "../ui/dom.js";

export const percent = (shareDialog) => Math.round(100 * shareDialog);

export const column = (...content) => h("th", { scope: "col" }, content);

export const truncationNote = (limit, standings) =>
  standings.length > limit && `The best ${limit} are shown.`;
