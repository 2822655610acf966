import { signal } from "@preact/signals";
import { render } from "preact";
import { route } from "../core/route";
import type { Item } from "../kit";
import { Entries } from "./Entries";

const markdown = "# a\n\nb *c* **d** `e` [f](g) h_i_ <j>\nk\n\n- l\n1. m\n\n> n\n\n```\no\n```\n|p|\n|-|\n|q|\n\n";

const samples: Partial<Item>[] = [
  { kind: "reply", text: markdown },
  // Text beyond Latin-1 has compiled patterns of its own.
  { kind: "reply", text: `${markdown}…` },
  { kind: "tool", command: "a", output: "b", exitCode: 0 },
];

/**
 * Draws a few items unseen, so that a phone has compiled the Markdown parser's patterns and
 * loaded the fonts, which takes it over 100 ms, while the user is still looking at the inbox.
 */
export async function rehearse() {
  for (const sample of samples) {
    await new Promise((resume) => setTimeout(resume));
    if (route.peek().path.length) return;
    const item = signal<Item>({ id: "sample", seq: 1, kind: "user", status: "done", text: "", ...sample });
    const stage = document.body.appendChild(document.createElement("div"));
    render(<Entries nested={new Map([["", [item]]])} under="" />, stage);
    stage.getBoundingClientRect();
    render(null, stage);
    stage.remove();
  }
}
