import { signal } from "@preact/signals";

/** Long enough to read a cause and its remedy, or to reach Undo. */
const TOAST_MS = 8000;

interface Toast {
  text: string;
  action?: { label: string; run: () => unknown };
}

export const toasts = signal<Toast[]>([]);

export function dismiss(gone: Toast) {
  toasts.value = toasts.value.filter((shown) => shown !== gone);
}

/** Shows a passing message, with an optional button such as Undo. */
export function toast(text: string, action?: Toast["action"]) {
  const added = { text, action };
  toasts.value = [...toasts.value.filter((shown) => shown.text !== text).slice(-2), added];
  setTimeout(() => dismiss(added), TOAST_MS);
}

export function errorText(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** Runs something the user asked for, and shows its error if it fails. */
export async function attempt(action: () => unknown): Promise<void> {
  try {
    await action();
  } catch (error) {
    toast(errorText(error));
  }
}
