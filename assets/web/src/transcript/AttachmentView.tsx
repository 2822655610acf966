import { useEffect, useState } from "preact/hooks";
import { attempt, Icon, request, type Schema, Sheet, saveFile } from "../kit";

/** A file that goes with a message. It is fetched with the token, so an image is shown from a blob. */
export function AttachmentView({ tab, attachment }: { tab: string; attachment: Schema["Attachment"] }) {
  const { id, name, type } = attachment;
  const [source, setSource] = useState<string>();
  const [enlarged, setEnlarged] = useState(false);
  const isImage = type.startsWith("image/");
  const content = async () =>
    (await request(`api/tabs/${encodeURIComponent(tab)}/attachments/${encodeURIComponent(id)}`)).blob();

  useEffect(() => {
    if (!isImage) return;
    const address = content().then(URL.createObjectURL, () => undefined);
    address.then(setSource);
    return () => void address.then((url) => url && URL.revokeObjectURL(url));
  }, [tab, id]);

  const open = () => (source ? setEnlarged(true) : attempt(async () => saveFile(await content(), name)));
  return (
    <>
      <button type="button" class={isImage ? "attachment image" : "attachment"} title={name} onClick={open}>
        {source ? <img src={source} alt={name} /> : <Icon name={isImage ? "image" : "file"} />}
        {!isImage && <span class="truncate">{name}</span>}
      </button>
      {enlarged && (
        <Sheet class="wide" title={name} onClose={() => setEnlarged(false)}>
          <img class="enlarged" src={source} alt={name} />
        </Sheet>
      )}
    </>
  );
}
