import { api, byId, call, link, navigate, putTabs, type Schema, type Tab, tabs } from "../kit";

export async function changeTab(tab: Tab, change: Schema["TabChange"]) {
  await api.PATCH("/api/tabs/{id}", { ...byId(tab.id), body: change });
}

/** Shows a tab that was just made, without waiting for the stream to announce it. */
export function showTab(tab: Tab, { replace = false } = {}) {
  if (!tabs.peek()?.has(tab.id)) putTabs([tab]);
  navigate(link("tabs", tab.id), { replace });
}

export async function forkTab(tab: Tab) {
  showTab(await call(api.POST("/api/tabs/{id}/fork", byId(tab.id))));
}

export function reopenTab(id: string) {
  return api.POST("/api/tabs/{id}/reopen", byId(id));
}

/** The options that name one of a tab's items in a path. */
export function byItem(id: string, item: string) {
  return { params: { path: { id, item } } };
}

export function retryMessage(tab: Tab, message: string) {
  return api.POST("/api/tabs/{id}/messages/{item}/retry", byItem(tab.id, message));
}

/** Starts a tab's agent ahead of need. If that fails, the next message says why. */
export function warmTab(tab: Tab) {
  api.POST("/api/tabs/{id}/warm", byId(tab.id)).catch(() => {});
}
