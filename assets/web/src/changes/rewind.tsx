import { addToDraft, api, Button, call, type Item, Notice, type Schema, Sheet, showDialog } from "../kit";
import { useChoice } from "./choice";
import { FileList } from "./FileList";
import { LeftFiles } from "./LeftFiles";
import { announce, changing } from "./restore";

interface Props {
  tab: string;
  message: Item;
  plan: Schema["Comparison"];
  close: () => void;
}

function RewindSheet({ tab, message, plan, close }: Props) {
  const choice = useChoice(plan.files);
  async function rewind() {
    const params = { path: { id: tab, item: message.id } };
    const done = await changing(api.POST("/api/tabs/{id}/rewind/{item}", { params, body: { paths: choice.paths } }));
    close();
    const takeOutOfDraft = addToDraft(tab, message);
    const foreseen = new Set(plan.left?.map(({ path }) => path));
    announce(tab, "rewind", { ...done, left: done.left?.filter(({ path }) => !foreseen.has(path)) }, takeOutOfDraft);
  }
  return (
    <Sheet
      class="wide"
      title="Rewind to before this message?"
      onClose={close}
      footer={
        <>
          <Button onClick={close}>Cancel</Button>
          <Button kind="primary" icon="undo" onClick={rewind}>
            Rewind
          </Button>
        </>
      }
    >
      <p>
        It returns to the message box, and all that came after it leaves the conversation.{" "}
        {plan.files.length ? "These files change back." : "No file changes."} You can undo this under Changes.
      </p>
      {plan.note && <Notice tone="warn">{plan.note}</Notice>}
      {plan.files.length > 0 && <FileList folded tab={tab} comparison={plan} choice={choice} />}
      <LeftFiles title="Left alone" files={plan.left} />
      <p class="muted small">Ignored files, and anything outside this folder, are not covered.</p>
    </Sheet>
  );
}

/** Shows what going back to just before a message would change, and does it if the user agrees. */
export async function offerRewind(tab: string, message: Item) {
  const params = { path: { id: tab, item: message.id } };
  const plan = await call(api.GET("/api/tabs/{id}/rewind/{item}", { params }));
  showDialog((close) => <RewindSheet tab={tab} message={message} plan={plan} close={close} />);
}
