import { join } from "node:path";
import type { Reins } from "./reins.ts";

/** Writes a terminal session of one turn for each prompt, each costing a cent. */
export function writeSession(reins: Reins, id: string, dir: string, prompts: string[]) {
  const timestampMs = Date.now() - 86_400_000;
  const wrapped = (agentEvent: object) => ({ kind: "SessionA2uxEvent", event: { agentEvent }, timestampMs });
  const lines = prompts.flatMap((prompt, turn) => [
    { kind: "UserPromptEvent", requestId: `prompt-${turn}`, prompt, timestampMs },
    wrapped({
      kind: "LlmResponseMetadataEvent",
      modelUsage: [{ model: "claude-sonnet-5", cost: 0.01, inputTokens: 100 }],
    }),
    wrapped({ kind: "ResultBlockUpdatedEvent", stepId: `reply-${turn}`, result: `Answer ${turn}` }),
  ]);
  const folder = join(reins.world.junieHome, "sessions", id);
  reins.write(join(folder, "summary.json"), JSON.stringify({ taskName: `About ${id}`, projectDir: dir }));
  reins.write(join(folder, "events.jsonl"), lines.map((line) => `${JSON.stringify(line)}\n`).join(""));
}
