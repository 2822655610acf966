import { useState } from "preact/hooks";
import { useSettings } from "../core/settings";
import {
  api,
  Button,
  bytes,
  Card,
  call,
  Empty,
  Loaded,
  link,
  plural,
  Row,
  type Schema,
  Section,
  Segmented,
  Switch,
  useResource,
} from "../kit";
import { importNow, useArchive } from "./archive";

const MODE = "historyImport";

/** The rest are in `reins history import --explain-skips`. */
const SKIPS_SHOWN = 100;

const modes = [
  { value: "auto", label: "Automatic", help: "Terminal sessions and IDE tasks are imported as Junie writes them." },
  { value: "custom", label: "Custom", help: "The sources below are imported as Junie writes them." },
  { value: "off", label: "Off", help: "Nothing is imported unless you ask." },
];

const sources = [
  { key: `${MODE}.cli`, title: "Junie CLI", detail: "Sessions from the terminal" },
  { key: `${MODE}.ide`, title: "Junie IDE", detail: "Tasks from JetBrains IDEs" },
];

export function ImportProgress() {
  const progress = useResource(() => call(api.GET("/api/history/import")), [], "import").data;
  if (!progress?.total) return null;
  return (
    <label class="history-progress muted small">
      Importing: {bytes(progress.done)} of {bytes(progress.total)}
      <progress value={progress.done} max={progress.total} />
    </label>
  );
}

/** What the list shows until something has been imported. */
export function ImportOffer() {
  const settings = useSettings();
  const mode = settings.get(MODE);
  if (!mode) return null;
  if (mode !== "off") {
    return (
      <p class="muted small">
        No Junie conversations yet. <a href={link("history", "imports")}>See where Reins looks</a>.
      </p>
    );
  }
  return (
    <Empty icon="clock" title="Bring in Junie's past conversations">
      <p>From the terminal and the IDE. Reins only reads Junie's files, and never keeps your environment variables.</p>
      <Button kind="primary" onClick={() => settings.set(MODE, "auto")}>
        Import and keep up to date
      </Button>
      <Button kind="ghost" onClick={importNow}>
        Import once
      </Button>
    </Empty>
  );
}

function Skips({ skips }: { skips: Schema["ImportSkip"][] }) {
  return (
    <Section title={`Left out: ${skips.length}`}>
      <Card>
        {skips.slice(0, SKIPS_SHOWN).map(({ path, reason }) => (
          <div class="row" key={path + reason}>
            <span class="row-text small">
              <span class="history-path mono muted">{path}</span>
              {reason}
            </span>
          </div>
        ))}
      </Card>
    </Section>
  );
}

export function Imports() {
  const archive = useArchive();
  const settings = useSettings();
  const [skips, setSkips] = useState<Schema["ImportSkip"][]>([]);
  const mode = settings.get(MODE) ?? "";
  return (
    <>
      <Section title="Imports">
        <Segmented label="Imports" value={mode} options={modes} onChange={(value) => settings.set(MODE, value)} />
        <p class="muted small">{modes.find(({ value }) => value === mode)?.help}</p>
        {mode === "custom" && (
          <Card>
            {sources.map(({ key, title, detail }) => (
              <Row key={key} title={title} detail={detail}>
                <Switch
                  label={title}
                  checked={settings.get(key) === "true"}
                  onChange={(on) => settings.set(key, String(on))}
                />
              </Row>
            ))}
          </Card>
        )}
      </Section>
      <Loaded of={archive}>
        {({ imported, bytes: size, rawBytes, places }) => (
          <>
            <Section title="Archive">
              <Card>
                <Row
                  title={plural(imported, "imported conversation")}
                  detail={`${bytes(size)} with your tabs; raw copies take ${bytes(rawBytes)}`}
                >
                  <Button onClick={async () => setSkips((await importNow()).skips)}>Import now</Button>
                </Row>
              </Card>
              <ImportProgress />
            </Section>
            {skips.length > 0 && <Skips skips={skips} />}
            <Section title="Where Reins looks">
              <Card padded>
                {places.map((place) => (
                  <span key={place} class="history-path mono small">
                    {place}
                  </span>
                ))}
              </Card>
              <p class="muted small">
                Add more with <code>REINS_JUNIE_ROOTS</code> and <code>REINS_JUNIE_IDE_ROOTS</code> in{" "}
                <code>reins.env</code>.
              </p>
            </Section>
          </>
        )}
      </Loaded>
    </>
  );
}
