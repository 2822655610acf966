import { storedPerTab } from "./storage";
import type { Schema } from "./types";

export interface Draft {
  text: string;
  attachments: Schema["Attachment"][];
}

/** What is in a tab's message box; undefined once it is sent. */
export const draftOf = storedPerTab<Draft>("draft");

/** Adds to a tab's message box, keeping what is there. Returns a way to take that back, unless it has been edited. */
export function addToDraft(tab: string, { text = "", attachments = [] }: Partial<Draft>): () => void {
  const draft = draftOf(tab);
  const old = draft.peek();
  const added = {
    text: [old?.text, text].filter(Boolean).join("\n"),
    attachments: [...(old?.attachments ?? []), ...attachments],
  };
  draft.value = added;
  return () => {
    if (draft.peek() === added) draft.value = old;
  };
}
