import { route } from "../core/route";
import { Button, Gradually } from "../kit";
import { groups } from "./groups";
import { Brand, MainMenu } from "./MainMenu";
import { TabRow } from "./TabRow";

/** The tab list beside the screen, on a wide display. */
export function Sidebar() {
  const [screen, id] = route.value.path;
  return (
    <nav class="sidebar" aria-label="Tabs">
      <header class="topbar">
        <a class="brand grow" href="#/" title="Inbox">
          <Brand />
        </a>
        <MainMenu />
      </header>
      <Button icon="plus" href="#/new">
        New tab
      </Button>
      <div class="scroll">
        <Gradually>
          {groups.value.flatMap(({ title, tabs }) => [
            <h2 key={title}>{title}</h2>,
            ...tabs.map((tab) => <TabRow key={tab.id} tab={tab} current={screen === "tabs" && id === tab.id} />),
          ])}
        </Gradually>
      </div>
    </nav>
  );
}
