import { agentName, api, call, link, plural, type Schema, toast, useResource } from "../kit";

export function useArchive() {
  return useResource(() => call(api.GET("/api/history")), [], "history");
}

/** The address of a conversation, opened at one of its items if given. */
export function pastLink(id: string, at?: number): string {
  return link("history", "conversations", id) + (at ? `?at=${at}` : "");
}

export function sourceLabel({ source, migrated, agent }: Schema["Archived"]): string {
  if (source === "tab") return `${agentName(agent)} tab`;
  if (migrated) return "Junie IDE, then CLI";
  return source === "junie-ide" ? "Junie IDE" : "Junie CLI";
}

export function tokens({ input, cacheRead, cacheWrite, output }: Schema["Usage"]): number {
  return input + cacheRead + cacheWrite + output;
}

export async function importNow(): Promise<Schema["ImportReport"]> {
  const report = await call(api.POST("/api/history/import", { body: {} }));
  const { added, updated } = report;
  toast(added + updated ? `${plural(added, "conversation")} added, ${updated} updated` : "Nothing new to import");
  return report;
}
