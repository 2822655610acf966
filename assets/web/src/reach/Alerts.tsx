import {
  api,
  askText,
  Button,
  Card,
  call,
  Loaded,
  link,
  Row,
  type Schema,
  Screen,
  Section,
  Switch,
  toast,
  useResource,
} from "../kit";
import { Checklist } from "./Checklist";
import { readPush } from "./subscription";
import "./reach.css";

async function test(channel: Schema["AlertTest"]["channel"]) {
  await api.POST("/api/alerts/test", { body: { channel } });
  toast("The test alert is on its way.");
}

function save(key: string, value: string) {
  return api.PUT("/api/config/{key}", { params: { path: { key } }, body: { value } });
}

function Desktop({ on }: { on: boolean }) {
  return (
    <Section title="On this desktop">
      <Card>
        <Row icon="monitor" title="Desktop notifications">
          {on && <Button onClick={() => test("device")}>Test</Button>}
          <Switch
            label="Desktop notifications"
            checked={on}
            onChange={(value) => save("desktopAlerts", String(value))}
          />
        </Row>
        <Row icon="phone" title="Alerts on a phone" detail="Pair it, then open Alerts there" href={link("pair")} />
      </Card>
    </Section>
  );
}

function Ntfy({ address }: { address: string }) {
  const edit = () =>
    askText({
      title: "ntfy",
      label: "Your topic's https address",
      action: "Save",
      value: address,
      save: (value) => save("ntfyUrl", value),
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
        {address && <Button onClick={() => save("ntfyUrl", "")}>Turn off</Button>}
      </div>
    </Section>
  );
}

export default function Alerts() {
  const push = useResource(readPush, []);
  const config = useResource(() => call(api.GET("/api/config")), [], "config");
  const setting = (key: string) => config.data?.find((each) => each.key === key)?.value ?? "";
  return (
    <Screen title="Alerts" subtitle="For approvals, questions, failures and finished turns">
      <Loaded of={push}>
        {(state) => (
          <>
            {state.paired ? (
              <Checklist push={state} reload={push.reload} test={() => test("device")} />
            ) : (
              <Desktop on={setting("desktopAlerts") === "true"} />
            )}
            <Ntfy address={setting("ntfyUrl")} />
          </>
        )}
      </Loaded>
    </Screen>
  );
}
