import "./exact.css";

/**
 * Characters that draw nothing, pass for a space, or reorder their neighbours: with them,
 * a command or a line of code can look like another.
 */
const deceptive = /((?![\t\n ])[\p{Cc}\p{Cf}\p{Z}\p{Default_Ignorable_Code_Point}\u2800])/u;

function codePoint(character: string): string {
  return `U+${character.codePointAt(0)?.toString(16).toUpperCase().padStart(4, "0")}`;
}

/** Text that the user must judge, with every hidden character spelled out. */
export function Exact({ text }: { text: string }) {
  return (
    <>
      {text.split(deceptive).map((part, index) =>
        index % 2 ? (
          <span key={index} class="hidden-character" title="A hidden character">
            {codePoint(part)}
          </span>
        ) : (
          part
        ),
      )}
    </>
  );
}
