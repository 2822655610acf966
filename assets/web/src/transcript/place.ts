import { createContext } from "preact";
import { useContext } from "preact/hooks";
import { type Tab, tabs } from "../kit";

/** The conversation that the items being drawn belong to. */
export const Place = createContext<{ id: string; dir?: string; live: boolean }>({ id: "", live: false });

/** The tab that an item is in, unless the transcript is read-only. The caller is redrawn as tabs change. */
export function useTab(): Tab | undefined {
  const { id, live } = useContext(Place);
  return live ? tabs.value?.get(id) : undefined;
}
