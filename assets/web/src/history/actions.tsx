import {
  api,
  byId,
  call,
  confirmAction,
  copyText,
  link,
  Menu,
  MenuItem,
  navigate,
  request,
  type Schema,
  saveFile,
  showDialog,
  toast,
} from "../kit";
import { FolderBrowser } from "../start/FolderBrowser";
import { ensureTrust } from "../start/trust";
import { showTab } from "../tab/actions";

type Detail = Schema["ArchivedDetail"];

async function chooseFolder({ dir, dirExists }: Detail): Promise<string | undefined> {
  if (dirExists) return dir;
  toast("This conversation's folder is not on this workstation. Choose where to continue.");
  return showDialog<string>((close) => <FolderBrowser onClose={close} />);
}

export async function continueInTab(detail: Detail) {
  let dir: string | undefined;
  if (detail.source !== "tab") {
    dir = await chooseFolder(detail);
    if (!dir || !(await ensureTrust(dir, detail.agent))) return;
  }
  showTab(await call(api.POST("/api/history/conversations/{id}/continue", { ...byId(detail.id), body: { dir } })));
}

async function download({ id }: Detail, format: "markdown" | "json") {
  const reply = await request(`api/history/conversations/${encodeURIComponent(id)}/${format}`);
  saveFile(await reply.blob(), `${id}.${format === "json" ? "json" : "md"}`);
}

async function copyResume(command: string) {
  await copyText(command);
  toast("Copied. Run it in a terminal on the workstation.");
}

async function remove({ id }: Detail) {
  const body = (
    <p>Its messages, usage and raw copy go for good, and no import brings it back. The agent's own files stay.</p>
  );
  if (!(await confirmAction({ title: "Delete this conversation?", body, action: "Delete", danger: true }))) return;
  await api.DELETE("/api/history/conversations/{id}", byId(id));
  navigate(link("history"), { replace: true });
}

export function PastMenu({ detail }: { detail: Detail }) {
  const { resume } = detail;
  return (
    <Menu title="Conversation">
      {resume && <MenuItem icon="terminal" title="Copy resume command" onClick={() => copyResume(resume)} />}
      <MenuItem icon="download" title="Export as Markdown" onClick={() => download(detail, "markdown")} />
      <MenuItem icon="download" title="Export as JSON" onClick={() => download(detail, "json")} />
      <hr />
      <MenuItem icon="trash" title="Delete" onClick={() => remove(detail)} />
    </Menu>
  );
}
