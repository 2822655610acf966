import { storedPerTab } from "../kit";

/** A remark on a line. It keeps the line's text, so it still makes sense after the file has moved on. */
export interface Comment {
  place: string;
  quote: string;
  text: string;
}

/** A tab's comments that have not been sent. They survive a reload. */
export const commentsOf = storedPerTab<Comment[]>("comments");

export function replaceComment(tab: string, old?: Comment, ...added: Comment[]) {
  const comments = commentsOf(tab);
  const next = [...(comments.value ?? []).filter((comment) => comment !== old), ...added];
  comments.value = next.length ? next : undefined;
}
