import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { Button, Card, Icon, link, Notice, Segmented } from "../kit";
import { obstacle, type PushState, turnOff, turnOn } from "./subscription";

const systems = [
  { value: "ios", label: "iPhone" },
  { value: "android", label: "Android" },
] as const;

type System = (typeof systems)[number]["value"];

const installCertificate: Record<System, string[]> = {
  ios: [
    "Download it in Safari, and choose Allow.",
    "In Settings, tap Profile Downloaded, then Install.",
    "In Settings › General › About › Certificate Trust Settings, turn Reins on.",
  ],
  android: ["Download it.", "In Settings, search for “CA certificate”, choose Install anyway, and pick the file."],
};

function Step({ title, done, children }: { title: string; done: boolean; children: ComponentChildren }) {
  return (
    <li class={done ? "checklist-step checklist-done" : "checklist-step"}>
      <span class="checklist-mark" role="img" aria-label={done ? "Done" : "To do"}>
        {done && <Icon name="check" size={16} />}
      </span>
      <div class="grow stack">
        <h2>{title}</h2>
        {children}
      </div>
    </li>
  );
}

function Certificate({ system }: { system: System }) {
  return (
    <div class="stack">
      <p class="muted">
        This ends the browser's warning. The certificate can vouch for private addresses only, never for a public site.
      </p>
      <ul>
        {[...installCertificate[system], "Close the browser, and open this page again."].map((line) => (
          <li key={line}>{line}</li>
        ))}
      </ul>
      <a class="button" href="reins-ca.crt">
        Download the certificate
      </a>
      <p class="muted small">
        The SHA-256 fingerprint that the phone shows for it should match what <code>reins devices certificate</code>{" "}
        prints on the workstation.
      </p>
    </div>
  );
}

function HomeScreen({ system }: { system: System }) {
  if (system === "android")
    return (
      <p class="muted">In the browser's menu, choose Add to Home screen, then Install. Alerts work without this too.</p>
    );
  return (
    <p class="muted">
      Tap Share, then Add to Home Screen. The app starts signed out: <a href={link("pair")}>get a code</a>, type it
      there, and go on with this list in the app.
    </p>
  );
}

/** Leads a phone from the certificate to a test alert. */
export function Checklist({ push, reload, test }: { push: PushState; reload: () => void; test: () => Promise<void> }) {
  const [system, setSystem] = useState<System>(navigator.userAgent.includes("Android") ? "android" : "ios");
  const [tested, setTested] = useState(false);
  const installed = matchMedia("(display-mode: standalone)").matches;
  const blocked = !push.on && obstacle(push);
  return (
    <>
      <Segmented label="Kind of phone" value={system} options={systems} onChange={setSystem} />
      <Card>
        <ol class="checklist">
          <Step title="Trust the certificate" done={!!push.worker}>
            {push.worker ? (
              // Some browsers run a worker behind an accepted warning too.
              <details>
                <summary>Still getting a warning?</summary>
                <Certificate system={system} />
              </details>
            ) : (
              <Certificate system={system} />
            )}
          </Step>
          <Step title="Add Reins to the home screen" done={installed}>
            {!installed && <HomeScreen system={system} />}
          </Step>
          <Step title="Allow alerts" done={push.on}>
            {blocked ? (
              <Notice tone="warn">{blocked}</Notice>
            ) : (
              <Button
                kind={push.on ? "plain" : "primary"}
                onClick={() => (push.on ? turnOff : turnOn)(push).finally(reload)}
              >
                {push.on ? "Turn alerts off" : "Turn alerts on"}
              </Button>
            )}
          </Step>
          <Step title="Try it" done={tested}>
            <Button icon="bell" disabled={!push.on} onClick={() => test().then(() => setTested(true))}>
              Send a test alert
            </Button>
          </Step>
        </ol>
      </Card>
    </>
  );
}
