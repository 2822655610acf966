// biome-ignore-all lint/suspicious/noControlCharactersInRegex: they are what this file removes
import Anser from "anser";

const notColour =
  /\x1b\][^\x07\x1b]*(\x07|\x1b\\)?|\x1b\[[0-?]*[ -/]*[@-ln-~]|\x1b(?!\[)[ -/]*[0-~]|[\x00-\x08\x0b\x0c\x0e-\x1a]/g;

/** The theme's colours stand in for the terminal's, so that each stays readable in light and dark. */
const colours: Record<string, string> = {
  red: "danger",
  green: "ok",
  yellow: "warn",
  blue: "blue",
  magenta: "purple",
  cyan: "accent",
};

/** The lines that a terminal would be left showing: a progress bar keeps only its last state. */
export function terminalLines(text: string): string[] {
  return text
    .replace(notColour, "")
    .trimEnd()
    .split("\n")
    .map((line) => line.split("\r").findLast(Boolean) ?? "");
}

/** A command's output, in its colours. */
export function Output({ lines }: { lines: string[] }) {
  return (
    <pre class="output">
      {Anser.ansiToJson(lines.join("\n"), { use_classes: true, remove_empty: true }).map(
        ({ content, fg, decorations }, index) => {
          const colour = colours[fg?.split("-").at(-1) ?? ""];
          const style = {
            color: colour && `var(--${colour})`,
            fontWeight: decorations.includes("bold") ? 600 : undefined,
          };
          return (
            <span key={index} style={style}>
              {content}
            </span>
          );
        },
      )}
    </pre>
  );
}
