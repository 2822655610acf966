import { useState } from "preact/hooks";
import { api, byId, call, IconButton, type Schema, Sheet, showDialog, type Tab, toast } from "../kit";
import { EditSheet } from "./EditSheet";
import { TextField } from "./fields";

interface EditorProps {
  tab: Tab;
  label: string;
  file: Schema["SetupText"];
  start: string;
  close: () => void;
}

function TextEditor({ tab, label, file, start, close }: EditorProps) {
  const [text, setText] = useState(start);
  const send = (confirm?: string) =>
    api.POST("/api/tabs/{id}/project/text", { ...byId(tab.id), body: { ...file, text, confirm } });
  function leave() {
    close();
    if (text !== file.text)
      toast("Your edit was not saved", { label: "Undo", run: () => edit(tab, label, file, text) });
  }
  return (
    <EditSheet wide title={label} send={send} close={close} onLeave={leave}>
      <TextField label="Markdown" rows={16} value={text} onChange={setText} />
    </EditSheet>
  );
}

function edit(tab: Tab, label: string, file: Schema["SetupText"], start: string) {
  showDialog((close) => <TextEditor {...{ tab, label, file, start, close }} />);
}

/** Opens a guideline, skill, agent or command. An extension's can only be read. */
export async function openText(tab: Tab, { path, label, scope }: Schema["Place"]) {
  const file = await call(
    api.GET("/api/tabs/{id}/project/text", { params: { path: { id: tab.id }, query: { path } } }),
  );
  if (scope !== "extension") return edit(tab, label, file, file.text);
  showDialog((close) => (
    <Sheet class="wide" title={label} onClose={close}>
      <pre class="project-wrap">{file.text}</pre>
    </Sheet>
  ));
}

export function OpenButton({ tab, place }: { tab: Tab; place: Schema["Place"] }) {
  const [icon, verb] = place.scope === "extension" ? (["file", "Read"] as const) : (["edit", "Edit"] as const);
  return <IconButton icon={icon} label={`${verb} ${place.label}`} onClick={() => openText(tab, place)} />;
}
