import { useContext } from "preact/hooks";
import { DiffViews } from "../diff/DiffView";
import { api, Button, CopyButton, call, type Item, Sheet, saveFile, showDialog } from "../kit";
import { byItem } from "../tab/actions";
import { Output, terminalLines } from "./Output";
import { Place } from "./place";

/** More output than this would freeze a phone, so the rest is a download. */
const SHEET_CHARACTERS = 300_000;

function Whole({ item, dir, onClose }: { item: Item; dir?: string; onClose: () => void }) {
  const output = item.output ?? "";
  return (
    <Sheet
      class="wide"
      title={item.diffs?.length ? "Changes" : "Output"}
      onClose={onClose}
      footer={
        output && (
          <>
            <CopyButton text={output} label="Copy output" />
            <Button icon="download" onClick={() => saveFile(new Blob([output]), "output.txt")}>
              Download
            </Button>
          </>
        )
      }
    >
      {item.input && <pre class="output muted">{item.input}</pre>}
      {output.length > SHEET_CHARACTERS && (
        <p class="muted small">This is the end of the output. Download it to see it all.</p>
      )}
      {output && <Output lines={terminalLines(output.slice(-SHEET_CHARACTERS))} />}
      <DiffViews diffs={item.diffs} dir={dir} />
    </Sheet>
  );
}

/** A button that shows an item in full, where its card leaves something out. */
export function ShowAll({ item, cut }: { item: Item; cut?: boolean }) {
  const { id, dir } = useContext(Place);
  async function show() {
    const whole = item.clipped
      ? await call(api.GET("/api/conversations/{id}/items/{item}", byItem(id, item.id)))
      : item;
    showDialog((close) => <Whole item={whole} dir={dir} onClose={close} />);
  }
  if (!item.clipped && !cut) return null;
  return (
    <Button kind="ghost" class="show-all" onClick={show}>
      Show all
    </Button>
  );
}
