import { signal } from "@preact/signals";
import { stored } from "./storage";

function media(query: string) {
  const list = matchMedia(query);
  const matches = signal(list.matches);
  list.addEventListener("change", () => {
    matches.value = list.matches;
  });
  return matches;
}

/** Whether the tab list fits beside a screen. The style sheets break at the same width. */
export const wide = media("(min-width: 860px)");

/** Whether the main pointer is a finger, and so the keyboard is on the screen. */
export const touch = media("(pointer: coarse)");

/** Whether the user has turned alerts on in this browser; undefined until they have seen the offer. */
export const wantsPush = stored<boolean | undefined>("push", undefined);
