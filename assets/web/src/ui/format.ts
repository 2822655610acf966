import { signal } from "@preact/signals";

const MINUTE = 60_000;
const HOUR = 60 * MINUTE;
const DAY = 24 * HOUR;

/** Ticks while some time is on the screen, so that "now" does not stay "now". */
let ticking: number | undefined;
const minutes = signal(0, {
  watched() {
    ticking = window.setInterval(() => minutes.value++, MINUTE);
  },
  unwatched: () => clearInterval(ticking),
});

/** How long ago a time was, briefly: "now", "5m ago", "3h ago", "2d ago", then its date. */
export function ago(time: string | number): string {
  minutes.value;
  const date = new Date(time);
  const past = Date.now() - date.getTime();
  if (past < MINUTE) return "now";
  if (past < HOUR) return `${Math.floor(past / MINUTE)}m ago`;
  if (past < DAY) return `${Math.floor(past / HOUR)}h ago`;
  if (past < 7 * DAY) return `${Math.floor(past / DAY)}d ago`;
  return date.toLocaleDateString(undefined, { dateStyle: "medium" });
}

/** A large number, briefly: "262K". */
export function compact(count: number): string {
  return count.toLocaleString("en", { notation: "compact" });
}

export function bytes(size: number): string {
  return size
    .toLocaleString("en", { notation: "compact", style: "unit", unit: "byte", unitDisplay: "narrow" })
    .replace("BB", "GB");
}

export function dollars(amount: number): string {
  return amount.toLocaleString("en", { style: "currency", currency: "USD", maximumFractionDigits: amount < 1 ? 3 : 2 });
}

/** "1 file", "2 files". */
export function plural(count: number, noun: string): string {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

/** The last part of a path, whichever system it is from. */
export function baseName(path: string): string {
  return path.split(/[\\/]/).findLast(Boolean) ?? path;
}

export function capital(word: string): string {
  return word.charAt(0).toUpperCase() + word.slice(1);
}
