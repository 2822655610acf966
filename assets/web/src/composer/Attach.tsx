import { useEffect, useRef, useState } from "preact/hooks";
import { addToDraft, attempt, Icon, Menu, MenuItem, request, type Schema, touch } from "../kit";
import { prepare } from "./images";

async function upload(tab: string, picked: File) {
  const file = await prepare(picked);
  const path = `api/tabs/${encodeURIComponent(tab)}/attachments?${new URLSearchParams({ name: file.name })}`;
  const response = await request(path, {
    method: "POST",
    body: file,
    headers: { "Content-Type": "application/octet-stream" },
  });
  const attachment: Schema["Attachment"] = await response.json();
  addToDraft(tab, { attachments: [attachment] });
}

/** Adds files to a tab's draft, those dropped anywhere on the page too. */
export function useUploads(tab: string) {
  const [uploading, setUploading] = useState(0);
  async function attach(files: Iterable<File>) {
    const all = [...files];
    setUploading((count) => count + all.length);
    // One at a time: a decoded photo takes some 50 MB.
    for (const file of all) {
      await attempt(() => upload(tab, file));
      setUploading((count) => count - 1);
    }
  }
  useEffect(() => {
    const listening = new AbortController();
    const dragged = (event: DragEvent) => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      if (event.type === "drop") attach(event.dataTransfer.files);
    };
    addEventListener("dragover", dragged, listening);
    addEventListener("drop", dragged, listening);
    return () => listening.abort();
  }, [tab]);
  return { uploading, attach };
}

interface AttachProps {
  /** Why images, or files of any kind, cannot go to this agent, if they cannot. */
  noImages?: string;
  noFiles?: string;
  onOpen: () => void;
  onFiles: (files: Iterable<File>) => void;
  /** Starts a completion, by typing its first character for the user. */
  onType: (text: string) => void;
}

export function Attach({ noImages, noFiles, onOpen, onFiles, onType }: AttachProps) {
  const input = useRef<HTMLInputElement>(null);
  function pick(accept: string, camera = false) {
    if (!input.current) return;
    input.current.accept = accept;
    if (camera) input.current.setAttribute("capture", "environment");
    else input.current.removeAttribute("capture");
    input.current.click();
  }
  return (
    <>
      <Menu id="attach" title="Add to the message" onOpen={onOpen} trigger={<Icon name="plus" />}>
        {touch.value && (
          <MenuItem icon="camera" title="Take a photo" off={noImages} onClick={() => pick("image/*", true)} />
        )}
        <MenuItem icon="image" title="Images" off={noImages} onClick={() => pick("image/*")} />
        <MenuItem icon="file" title="Files" off={noFiles} onClick={() => pick("")} />
        <hr />
        <MenuItem icon="folder" title="Mention a project file" detail="Or type @" onClick={() => onType("@")} />
        <MenuItem icon="terminal" title="Commands" detail="Or type /" onClick={() => onType("/")} />
      </Menu>
      <input
        ref={input}
        type="file"
        multiple
        hidden
        onChange={({ currentTarget }) => {
          onFiles(currentTarget.files ?? []);
          currentTarget.value = "";
        }}
      />
    </>
  );
}
