import { signal } from "@preact/signals";
import { type ComponentChildren, Fragment } from "preact";
import { useState } from "preact/hooks";
import { Button } from "./Button";
import { Field, Form } from "./fields";
import { Sheet, Toasts } from "./Sheet";

const dialogs = signal<{ draw: () => ComponentChildren }[]>([]);

/** Shows what `draw` returns, usually a Sheet, until it calls `close`; resolves to what it passed. */
export function showDialog<T>(draw: (close: (result?: T) => void) => ComponentChildren): Promise<T | undefined> {
  return new Promise((resolve) => {
    const dialog = { draw: () => draw(close) };
    function close(result?: T) {
      dialogs.value = dialogs.value.filter((open) => open !== dialog);
      resolve(result);
    }
    dialogs.value = [...dialogs.value, dialog];
  });
}

interface Confirmation {
  title: string;
  body?: ComponentChildren;
  /** The confirming button's text: a verb, such as "Discard". */
  action: string;
  danger?: boolean;
}

/** Asks before an action, and resolves to whether the user agreed. */
export async function confirmAction({ title, body, action, danger }: Confirmation): Promise<boolean> {
  const agreed = await showDialog<boolean>((close) => (
    <Sheet
      title={title}
      onClose={close}
      footer={
        <>
          <Button onClick={close}>Cancel</Button>
          <Button kind={danger ? "danger" : "primary"} onClick={() => close(true)}>
            {action}
          </Button>
        </>
      }
    >
      {body}
    </Sheet>
  ));
  return agreed === true;
}

interface TextRequest {
  title: string;
  label: string;
  action: string;
  value?: string;
  multiline?: boolean;
  /** Uses the text. If it fails the dialog stays open, so nothing typed is lost. */
  save: (text: string) => unknown;
}

function TextDialog({ title, label, action, value = "", multiline, save, close }: TextRequest & { close: () => void }) {
  const [text, setText] = useState(value);
  const Control = multiline ? "textarea" : "input";
  async function submit() {
    await save(text);
    close();
  }
  return (
    <Sheet title={title} onClose={close}>
      <Form onSubmit={submit}>
        <Field label={label}>
          <Control
            autofocus
            rows={multiline ? 5 : undefined}
            value={text}
            onInput={(event: { currentTarget: { value: string } }) => setText(event.currentTarget.value)}
          />
        </Field>
        <Button kind="primary" type="submit" disabled={!text.trim()}>
          {action}
        </Button>
      </Form>
    </Sheet>
  );
}

/** Asks for a piece of text. */
export function askText(request: TextRequest) {
  showDialog((close) => <TextDialog {...request} close={close} />);
}

/** Draws the dialogs and toasts. The shell has one. */
export function Overlays() {
  return (
    <>
      {dialogs.value.map((dialog) => (
        <Fragment key={dialog}>{dialog.draw()}</Fragment>
      ))}
      <Toasts />
    </>
  );
}
