import { signal } from "@preact/signals";
import {
  ago,
  api,
  Button,
  baseName,
  byId,
  Card,
  call,
  capital,
  plural,
  Row,
  type Schema,
  Section,
  Sheet,
  showDialog,
  toast,
  useResource,
} from "../kit";
import { LeftFiles } from "./LeftFiles";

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
  const { paths, left, note } = await changing(api.POST("/api/tabs/{id}/changes/undo/{restoration}", { params }));
  toast(
    [(paths.length > 0 || !note) && `Brought back ${plural(paths.length, "file")}.`, note].filter(Boolean).join(" "),
  );
  showLeft(left);
}

function describe(cause: Schema["Restoration"]["cause"], paths: string[]): string {
  const files = plural(paths.length, "file");
  return cause === "discard" ? `Discarded ${files}` : `Rewound the conversation${paths.length ? ` and ${files}` : ""}`;
}

/** Says what a discard or a rewind did, with a way back. */
export function announce(
  tab: string,
  cause: Schema["Restoration"]["cause"],
  done: Schema["Restored"],
  undone?: () => void,
) {
  const { paths, left, undo: restoration } = done;
  if (restoration) toast(describe(cause, paths), { label: "Undo", run: () => undo(tab, restoration).then(undone) });
  showLeft(left);
}

/** The discards and rewinds that can still be undone. */
export function Undoable({ tab }: { tab: string }) {
  const { data } = useResource(() => call(api.GET("/api/tabs/{id}/changes/undo", byId(tab))), [tab, edits.value]);
  if (!data?.length) return null;
  return (
    <Section title="Taken back">
      <Card>
        {data.map(({ id, at, cause, paths }) => (
          <Row
            key={id}
            title={`${capital(cause)}, ${ago(at)}`}
            detail={[describe(cause, paths), paths.slice(0, 5).map(baseName).join(", ")].filter(Boolean).join(": ")}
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
