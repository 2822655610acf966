import { Notice, type Tone } from "../kit";

/** A failure: its first line, then the program's own last lines. */
export function Trouble({ text, tone = "danger" }: { text: string; tone?: Tone }) {
  const [first = "", ...lines] = text.split("\n");
  return (
    <Notice tone={tone}>
      <p class="agent-trouble">{first}</p>
      {lines.length > 0 && <pre class="agent-log failure">{lines.join("\n")}</pre>}
    </Notice>
  );
}
