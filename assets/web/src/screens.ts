import type { FunctionComponent } from "preact";
import { lazy } from "./core/lazy";
import type { Tab } from "./core/types";
import type { IconName } from "./ui/Icon";

export interface ScreenProps {
  /** The segments of the address after the screen's own. */
  rest: string[];
  query: URLSearchParams;
}

export interface TabScreenProps extends ScreenProps {
  tab: Tab;
}

interface Entry<Props> {
  path: string;
  /** How it is listed. Without this it is reached only by a link. */
  menu?: { title: string; icon: IconName };
  View: FunctionComponent<Props>;
}

/** The screens at `#/<path>`, in the order of the cog's menu. */
export const screens: Entry<ScreenProps>[] = [
  { path: "new", View: lazy(() => import("./start/NewTab")) },
  { path: "resume", menu: { title: "Resume", icon: "undo" }, View: lazy(() => import("./start/Resume")) },
  { path: "team", menu: { title: "Team", icon: "team" }, View: lazy(() => import("./team/Team")) },
  { path: "history", menu: { title: "History", icon: "clock" }, View: lazy(() => import("./history/History")) },
  { path: "pair", menu: { title: "Pair phone", icon: "plus" }, View: lazy(() => import("./reach/Pair")) },
  { path: "devices", menu: { title: "Devices", icon: "phone" }, View: lazy(() => import("./reach/Devices")) },
  { path: "alerts", menu: { title: "Alerts", icon: "bell" }, View: lazy(() => import("./reach/Alerts")) },
  { path: "audit", View: lazy(() => import("./reach/Audit")) },
  { path: "agents", menu: { title: "Agents", icon: "spark" }, View: lazy(() => import("./agents/Agents")) },
];

/** The screens at `#/tabs/<id>/<path>`, in the order of the tab's bar. */
export const tabScreens: Entry<TabScreenProps>[] = [
  { path: "changes", menu: { title: "Changes", icon: "diff" }, View: lazy(() => import("./changes/Changes")) },
  { path: "files", menu: { title: "Files", icon: "folder" }, View: lazy(() => import("./files/Files")) },
  { path: "project", menu: { title: "Project", icon: "list" }, View: lazy(() => import("./project/Project")) },
  { path: "terminal", menu: { title: "Terminal", icon: "terminal" }, View: lazy(() => import("./terminal/Shell")) },
];
