import { type Signal, signal } from "@preact/signals";
import { toast } from "../ui/toast";

/** The address Reins is mounted at, with a slash at the end. Every request stays below it. */
export const base = new URL(".", location.href);

/** Two Reins behind one proxy share an origin, and with it the storage. */
const fullKey = (key: string) => `reins:${base.pathname}:${key}`;

export function load<T>(key: string): T | undefined {
  return JSON.parse(localStorage.getItem(fullKey(key)) ?? "null") ?? undefined;
}

/** Stores a value, or removes it if it is undefined. Reports false if the browser has no room for it. */
export function save(key: string, value: unknown): boolean {
  try {
    if (value === undefined) localStorage.removeItem(fullKey(key));
    else localStorage.setItem(fullKey(key), JSON.stringify(value));
    return true;
  } catch {
    return false;
  }
}

/** A signal that survives a reload, and that the browser's other windows share. */
export function stored<T>(key: string, initial: T): Signal<T> {
  let known = load<T>(key) ?? initial;
  const state = signal(known);
  state.subscribe((value) => {
    if (value === known) return;
    known = value;
    if (!save(key, value)) toast("This browser's storage is full, so a reload would lose this.");
  });
  addEventListener("storage", (event) => {
    if (event.key !== fullKey(key)) return;
    known = load<T>(key) ?? initial;
    state.value = known;
  });
  return state;
}

/** Like `stored`, with one signal for each tab. */
export function storedPerTab<T>(name: string): (tab: string) => Signal<T | undefined> {
  const known = new Map<string, Signal<T | undefined>>();
  return (tab) => {
    const state = known.get(tab) ?? stored<T | undefined>(`${name}:${tab}`, undefined);
    known.set(tab, state);
    return state;
  };
}
