import { signal } from "@preact/signals";
import { capital } from "../ui/format";
import { api, call } from "./api";
import { useResource } from "./resource";
import type { Schema } from "./types";

/** The list that any screen last fetched. */
export const allAgents = signal<Schema["AgentStatus"][]>([]);

/** The agents, in the order of their menu. A screen starts with the list that the last one had. */
export function useAgents(): Schema["AgentStatus"][] {
  useResource(
    async () => {
      allAgents.value = (await call(api.GET("/api/agents"))) ?? [];
    },
    [],
    "agents",
  );
  return allAgents.value;
}

/** What is known of an agent, once any screen has fetched the list. */
export function findAgent(id: string): Schema["AgentStatus"] | undefined {
  return allAgents.value.find((agent) => agent.id === id);
}

export function agentName(id: string): string {
  return findAgent(id)?.name ?? capital(id);
}
