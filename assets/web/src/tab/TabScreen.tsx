import "./tab.css";
import { useMemo } from "preact/hooks";
import {
  agentName,
  Button,
  baseName,
  conversationOf,
  Empty,
  Icon,
  Loading,
  link,
  openTabs,
  plural,
  type ScreenProps,
  type Tab,
  TopBar,
  tabs,
  unknownTab,
  useAgents,
  wide,
} from "../kit";
import type { tabScreens } from "../screens";
import { Chat } from "./Chat";
import { Meter } from "./Meter";
import { TabMenu } from "./TabMenu";
import { useSeen } from "./useSeen";

type Screens = typeof tabScreens;
type Props = ScreenProps & { screens: Screens };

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

/** A phone has no list of tabs beside this one, so the way back says how many of them wait. */
function OthersWaiting({ tab }: { tab: Tab }) {
  const count = openTabs.value.filter(({ id, state }) => id !== tab.id && state === "waiting").length;
  if (!count) return null;
  return (
    <span class="others-waiting" role="img" aria-label={`${plural(count, "other tab")} waiting for you`}>
      {count}
    </span>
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
        backBadge={!wide.value && <OthersWaiting tab={tab} />}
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
