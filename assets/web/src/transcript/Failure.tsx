import { Button, type Item, link, Notice, type Tab } from "../kit";
import { ensureTrust } from "../start/trust";
import { changeTab, retryMessage } from "../tab/actions";
import { useTab } from "./place";

interface Remedy {
  label: string;
  /** The step before the message is sent again. False calls it off. */
  first?: (tab: Tab) => Promise<unknown>;
}

const remedies: Record<NonNullable<Item["remedy"]>, Remedy> = {
  retry: { label: "Try again" },
  login: { label: "Retry" },
  full: { label: "Set Full and send", first: (tab) => changeTab(tab, { level: "full" }) },
  planOff: { label: "Turn Plan off and send", first: (tab) => changeTab(tab, { plan: false }) },
  trust: { label: "Review and trust", first: (tab) => ensureTrust(tab.dir, tab.agent) },
};

/** An error, with its remedy while the message that failed is still the latest. */
export function Failure({ item }: { item: Item }) {
  const tab = useTab();
  const { message, remedy } = item;
  const mendable =
    tab && message && remedy && tab.state === "idle" && tab.failed && tab.turn === message && !tab.closed;
  async function mend() {
    if (!mendable || (await remedies[remedy].first?.(tab)) === false) return;
    await retryMessage(tab, message);
  }
  return (
    <Notice tone="danger">
      <div class="stack">
        <p class="lines">{item.text}</p>
        {mendable && (
          <div class="cluster">
            {remedy === "login" && (
              <Button kind="primary" href={link("agents", tab.agent)}>
                Log in
              </Button>
            )}
            <Button onClick={mend}>{remedies[remedy].label}</Button>
          </div>
        )}
      </div>
    </Notice>
  );
}
