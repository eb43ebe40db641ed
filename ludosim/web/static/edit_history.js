// The positions that the editor has shown in this tab, for Undo and Redo. Each is written as in the address.

import { keep, kept } from "./page.js";

const MOST_KEPT = 200;
let { subjects, at } = kept("edits") ?? { subjects: [], at: -1 };

/** The position so many edits after the present one, if there is one. */
export const subjectAt = (offset) => subjects[at + offset];

/** Note the position that is now shown. An `offset` says that Undo or Redo led to it. */
export function noteShown(subject, offset = 0) {
  at += offset;
  if (subject !== subjects[at]) {
    subjects = [...subjects.slice(0, at + 1), subject].slice(-MOST_KEPT);
    at = subjects.length - 1;
  }
  keep("edits", { subjects, at });
}
