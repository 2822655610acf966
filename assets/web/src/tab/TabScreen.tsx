import "./tab.css";
import { useEffect, useMemo } from "preact/hooks";
import {
  agentName,
  api,
  Button,
  baseName,
  byId,
  conversationOf,
  Empty,
  Icon,
  Loading,
  link,
  type ScreenProps,
  type Tab,
  TopBar,
  tabs,
  unknownTab,
  useAgents,
} from "../kit";
import type { tabScreens } from "../screens";
import { Chat } from "./Chat";
import { Meter } from "./Meter";
import { TabMenu } from "./TabMenu";

/** Reins holds back alerts for a minute after the user touches a tab; this keeps that fresh. */
const TOUCH_MS = 20_000;

type Screens = typeof tabScreens;
type Props = ScreenProps & { screens: Screens };

/** Tells Reins that the user is looking at this tab. */
function useSeen({ id, unread }: Tab) {
  useEffect(() => {
    // Nothing is lost if this fails: the tab stays unread, or alerts once too often.
    const report = (what: "seen" | "touch") => api.POST(`/api/tabs/{id}/${what}`, byId(id)).catch(() => {});
    let last = 0;
    const touched = () => {
      if (Date.now() - last < TOUCH_MS) return;
      last = Date.now();
      report("touch");
    };
    const shown = () => unread && !document.hidden && report("seen");
    shown();
    const listening = new AbortController();
    document.addEventListener("visibilitychange", shown, listening);
    for (const type of ["pointerdown", "keydown"]) document.addEventListener(type, touched, listening);
    return () => listening.abort();
  }, [id, unread]);
}

function Views({ tab, screens, current }: { tab: Tab; screens: Screens; current?: string }) {
  const views = [{ path: undefined, menu: { title: "Chat", icon: "chat" } } as const, ...screens];
  return (
    <nav class="views" aria-label="Views of this tab">
      {views.map(
        ({ path, menu }) =>
          menu && (
            <a
              key={path}
              href={path ? link("tabs", tab.id, path) : link("tabs", tab.id)}
              aria-current={path === current ? "page" : undefined}
            >
              <Icon name={menu.icon} size={16} />
              {menu.title}
              {!path && current && tab.state === "waiting" && <span class="dot" role="img" aria-label="Needs you" />}
            </a>
          ),
      )}
    </nav>
  );
}

function OpenTab({ tab, screens, rest, query }: Props & { tab: Tab }) {
  const conversation = useMemo(() => conversationOf(tab.id), [tab.id]);
  const screen = screens.find(({ path }) => path === rest[0]);
  useAgents();
  useSeen(tab);
  return (
    <div class="screen tab" data-state={tab.state}>
      <TopBar
        title={tab.title || "New tab"}
        subtitle={
          <span title={tab.dir}>
            {baseName(tab.dir)} · {agentName(tab.agent)}
          </span>
        }
        actions={
          <>
            <Meter tab={tab} conversation={conversation} />
            <TabMenu tab={tab} conversation={conversation} />
          </>
        }
      />
      <Views tab={tab} screens={screens} current={screen?.path} />
      {screen ? (
        <screen.View tab={tab} rest={rest.slice(1)} query={query} />
      ) : (
        <Chat tab={tab} conversation={conversation} />
      )}
    </div>
  );
}

export default function TabScreen({ id, ...props }: Props & { id: string }) {
  const tab = tabs.value?.get(id);
  if (tab) return <OpenTab tab={tab} {...props} />;
  return (
    <div class="screen">
      <TopBar title="Tab" />
      {unknownTab.value === id ? (
        <Empty icon="chat" title="There is no such tab">
          <p>It may belong to another workstation.</p>
          <Button href="#/">Go to the inbox</Button>
        </Empty>
      ) : (
        <Loading />
      )}
    </div>
  );
}
