import {
  Button,
  Card,
  Empty,
  Loading,
  lazy,
  Pane,
  Row,
  Section,
  type Tab,
  tabs,
  touch,
  useAgents,
  wantsPush,
  wide,
} from "../kit";
import { groups } from "./groups";
import { Brand, MainMenu } from "./MainMenu";
import { TabRow } from "./TabRow";

const Request = lazy(() => import("../transcript/Request"));

/** The request that can be answered from the inbox. A plan, or what was cut short, must be read in its tab. */
function quickRequest({ asking }: Tab) {
  return asking?.kind === "plan" || asking?.clipped ? undefined : asking;
}

function Group({ title, members }: { title: string; members: Tab[] }) {
  const plain = members.filter((tab) => !quickRequest(tab));
  return (
    <Section title={title}>
      {members.map((tab) => {
        const item = quickRequest(tab);
        return (
          item && (
            <div class="card asking" key={tab.id}>
              <TabRow tab={tab} />
              <Request key={item.id} item={item} tab={tab} />
            </div>
          )
        );
      })}
      {plain.length > 0 && (
        <Card>
          {plain.map((tab) => (
            <TabRow key={tab.id} tab={tab} />
          ))}
        </Card>
      )}
    </Section>
  );
}

function FirstSteps() {
  const agents = useAgents();
  const noAgent = agents.length > 0 && !agents.some(({ installed }) => installed);
  return (
    <>
      <Empty icon="chat" title="No tabs yet">
        <p>Start an agent in one of your project folders. Whatever needs you will show up here.</p>
      </Empty>
      <Card>
        {noAgent && (
          <Row icon="download" title="Install an agent" detail="None was found on this workstation" href="#/agents" />
        )}
        <Row icon="plus" title="Start an agent" detail="Pick a folder, and send it a task" href="#/new" />
        {!touch.value && (
          <Row icon="phone" title="Pair a phone" detail="Follow and approve away from the desk" href="#/pair" />
        )}
        <Row icon="undo" title="Resume a session" detail="One from a terminal, or a closed tab" href="#/resume" />
      </Card>
    </>
  );
}

function Inbox() {
  if (!tabs.value) return <Loading />;
  if (groups.value.length) {
    return (
      <>
        {groups.value.map(({ title, tabs }) => (
          <Group key={title} title={title} members={tabs} />
        ))}
      </>
    );
  }
  return <FirstSteps />;
}

/** Home is an inbox: what needs the user, then what is working, then what has finished. */
export function Home() {
  return (
    <div id="inbox" class="screen">
      <header class="topbar">
        <h1 class="brand grow">{wide.value ? "Inbox" : <Brand />}</h1>
        {!wide.value && <MainMenu />}
      </header>
      <Pane>
        <Inbox />
        {touch.value && tabs.value && wantsPush.value === undefined && (
          <Card>
            <Row icon="bell" title="Set up alerts" detail="Know when an agent needs you" href="#/alerts" />
          </Card>
        )}
      </Pane>
      {!wide.value && (
        <footer class="bottombar">
          <Button kind="primary" icon="plus" href="#/new">
            New tab
          </Button>
        </footer>
      )}
    </div>
  );
}
