/** Our own glyphs, not the makers' logos: a colour and an outline for each known agent. */
const marks: Record<string, [colour: string, outline: string]> = {
  junie: ["#1f9d4d", "M14.5 7v6.5a3.2 3.2 0 0 1-6.4.3M11 7h5.5"],
  copilot: ["#6b4fd8", "m6.5 12 11-5-3.5 10.5-2.5-4z"],
  claude: ["#c8623d", "M12 6.5v11M7.2 9.2l9.6 5.6m0-5.6-9.6 5.6"],
  codex: ["#3c4450", "m7.5 8.5 3.5 3.5-3.5 3.5m6 0h3"],
  opencode: ["#7a6f5d", "M10 7.5H7.5v9H10m4-9h2.5v9H14"],
  gemini: ["#2f6fe0", "M7.5 7.5h9m-9 9h9m-6.5-9v9m4-9v9"],
};
const other: [string, string] = ["#5f7480", "m12 6.5 5.5 5.5-5.5 5.5L6.5 12z"];

/** The tile that stands for an agent. */
export function AgentMark({ agent, size = 28 }: { agent: string; size?: number }) {
  const [background, outline] = marks[agent] ?? other;
  return (
    <svg class="icon mark" width={size} height={size} viewBox="0 0 24 24" style={{ background }} aria-hidden="true">
      <path d={outline} />
    </svg>
  );
}
