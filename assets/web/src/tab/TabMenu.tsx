import {
  api,
  askText,
  byId,
  type Conversation,
  confirmAction,
  Menu,
  MenuItem,
  navigate,
  type Tab,
  toast,
} from "../kit";
import { changeTab, forkTab, reopenTab } from "./actions";
import { missing } from "./offer";

async function close(tab: Tab) {
  const question = {
    title: "Close this tab?",
    body: "Its agent is in the middle of a turn, and will be stopped.",
    action: "Stop and close",
    danger: true,
  };
  if (tab.state !== "idle" && !(await confirmAction(question))) return;
  await api.POST("/api/tabs/{id}/close", byId(tab.id));
  navigate("#/");
  toast("Tab closed", { label: "Reopen", run: () => reopenTab(tab.id) });
}

function rename(tab: Tab) {
  askText({
    title: "Rename tab",
    label: "Title",
    action: "Rename",
    value: tab.title,
    save: (title) => changeTab(tab, { title }),
  });
}

export function TabMenu({ tab, conversation }: { tab: Tab; conversation: Conversation }) {
  return (
    <Menu id="tabmenu" title="Tab actions">
      <MenuItem icon="edit" title="Rename" onClick={() => rename(tab)} />
      <MenuItem
        icon="branch"
        title="Fork"
        detail="Carry on in a copy of this conversation"
        off={missing(conversation, "fork")}
        onClick={() => forkTab(tab)}
      />
      <MenuItem icon="plus" title="New tab in this folder" href={`#/new?${new URLSearchParams({ dir: tab.dir })}`} />
      <MenuItem icon="team" title="Team" href={`#/team?${new URLSearchParams({ dir: tab.dir })}`} />
      <hr />
      {tab.closed ? (
        <MenuItem icon="undo" title="Reopen tab" onClick={() => reopenTab(tab.id)} />
      ) : (
        <MenuItem icon="close" title="Close tab" onClick={() => close(tab)} />
      )}
    </Menu>
  );
}
