import { signal } from "@preact/signals";
import {
  ago,
  api,
  Button,
  baseName,
  Card,
  call,
  plural,
  Row,
  type Schema,
  Section,
  Sheet,
  showDialog,
  toast,
} from "../kit";
import { LeftFiles } from "./FileList";

/** Counts what this page has done to files or branches, for the screens that show them. */
export const edits = signal(0);

/** Runs an action after which the changes must be fetched again, whether or not it succeeds. */
export async function changing<T>(reply: Promise<{ data?: T }>): Promise<T> {
  try {
    return await call(reply);
  } finally {
    edits.value++;
  }
}

function showLeft(left?: Schema["LeftFile"][]) {
  if (!left?.length) return;
  showDialog((close) => (
    <Sheet title="Some files were left alone" onClose={close}>
      <LeftFiles title={plural(left.length, "file")} files={left} />
    </Sheet>
  ));
}

async function undo(id: string, restoration: number) {
  const params = { path: { id, restoration } };
  const done = await changing(api.POST("/api/tabs/{id}/changes/undo/{restoration}", { params }));
  toast(`Brought back ${plural(done.paths.length, "file")}`);
  showLeft(done.left);
}

/** Says what a discard or a rewind did, with a way back. */
export function announce(tab: string, verb: string, { paths, left, undo: restoration }: Schema["Restored"]) {
  if (restoration)
    toast(`${verb} ${plural(paths.length, "file")}`, { label: "Undo", run: () => undo(tab, restoration) });
  showLeft(left);
}

/** The discards and rewinds that can still be undone. */
export function Undoable({ tab, restorations }: { tab: string; restorations?: Schema["Restoration"][] }) {
  if (!restorations?.length) return null;
  return (
    <Section title="Taken back">
      <Card>
        {restorations.map(({ id, at, cause, paths }) => (
          <Row
            key={id}
            title={paths.slice(0, 5).map(baseName).join(", ")}
            detail={`${cause === "rewind" ? "Rewound" : "Discarded"} ${plural(paths.length, "file")} · ${ago(at)}`}
          >
            <Button icon="undo" onClick={() => undo(tab, id)}>
              Undo
            </Button>
          </Row>
        ))}
      </Card>
    </Section>
  );
}
