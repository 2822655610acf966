import type { Signal } from "@preact/signals";
import { stored } from "./storage";
import type { Schema } from "./types";

export interface Draft {
  text: string;
  attachments: Schema["Attachment"][];
}

const drafts = new Map<string, Signal<Draft | undefined>>();

/** What is in a tab's message box; undefined once it is sent. */
export function draftOf(tab: string): Signal<Draft | undefined> {
  const draft = drafts.get(tab) ?? stored<Draft | undefined>(`draft:${tab}`, undefined);
  drafts.set(tab, draft);
  return draft;
}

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
