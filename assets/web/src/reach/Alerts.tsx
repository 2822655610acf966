import { useEffect } from "preact/hooks";
import { type Settings, useSettings } from "../core/settings";
import {
  api,
  askText,
  Button,
  Card,
  Loaded,
  link,
  Row,
  type Schema,
  Screen,
  Section,
  Switch,
  toast,
  useResource,
  wantsPush,
} from "../kit";
import { Checklist } from "./Checklist";
import { readPush } from "./subscription";
import "./reach.css";

async function test(channel: Schema["AlertTest"]["channel"]) {
  await api.POST("/api/alerts/test", { body: { channel } });
  toast("The test alert is on its way.");
}

function Desktop({ settings }: { settings: Settings }) {
  const on = settings.get("desktopAlerts") === "true";
  return (
    <Section title="On this desktop">
      <Card>
        <Row icon="monitor" title="Desktop notifications">
          {on && <Button onClick={() => test("device")}>Test</Button>}
          <Switch
            label="Desktop notifications"
            checked={on}
            onChange={(value) => settings.set("desktopAlerts", String(value))}
          />
        </Row>
        <Row icon="phone" title="Alerts on a phone" detail="Pair it, then open Alerts there" href={link("pair")} />
      </Card>
    </Section>
  );
}

function Ntfy({ settings }: { settings: Settings }) {
  const address = settings.get("ntfyUrl");
  const edit = () =>
    askText({
      title: "ntfy",
      label: "Your topic's https address",
      action: "Save",
      value: address,
      save: (value) => settings.set("ntfyUrl", value),
    });
  return (
    <Section title="Or by ntfy">
      <p class="muted small">
        It needs no certificate. Its alerts say only that an agent needs you or has finished: no title, command or
        reply.
      </p>
      <div class="cluster">
        <Button onClick={edit}>{address ? "Change address" : "Set up ntfy"}</Button>
        {address && <Button onClick={() => test("ntfy")}>Test ntfy</Button>}
        {address && <Button onClick={() => settings.set("ntfyUrl", "")}>Turn off</Button>}
      </div>
    </Section>
  );
}

export default function Alerts() {
  const push = useResource(readPush, []);
  const settings = useSettings();
  useEffect(() => {
    wantsPush.value ??= false;
  }, []);
  return (
    <Screen title="Alerts" subtitle="For approvals, questions, failures and finished turns">
      <Loaded of={push}>
        {(state) => (
          <>
            {state.paired ? (
              <Checklist push={state} reload={push.reload} test={() => test("device")} />
            ) : (
              <Desktop settings={settings} />
            )}
            <Ntfy settings={settings} />
          </>
        )}
      </Loaded>
    </Screen>
  );
}
