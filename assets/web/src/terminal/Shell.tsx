import { useState } from "preact/hooks";
import { api, Button, byId, call, Loaded, type TabScreenProps, useResource } from "../kit";
import TerminalView from "./TerminalView";

/** The shell in a tab's folder. It keeps running until it exits or the tab is closed. */
export default function Shell({ tab }: TabScreenProps) {
  const [starts, setStarts] = useState(0);
  const shell = useResource(() => call(api.POST("/api/tabs/{id}/terminal", byId(tab.id))), [tab.id, starts]);
  const ended = (
    <div class="terminal-bar cluster">
      <span class="grow muted">The shell has ended.</span>
      <Button onClick={() => setStarts(starts + 1)}>New shell</Button>
    </div>
  );
  return (
    <Loaded of={{ ...shell, error: shell.data ? undefined : shell.error }}>
      {({ id }) => <TerminalView key={id} id={id} ended={ended} />}
    </Loaded>
  );
}
