import type { ComponentChildren } from "preact";
import { Button, Form, Sheet } from "../kit";
import { review, type Send } from "./review";

interface EditSheetProps {
  title: string;
  send: Send;
  close: () => void;
  wide?: boolean;
  /** Closes the sheet without saving; `close`, unless given. */
  onLeave?: () => void;
  children: ComponentChildren;
}

/** A form for an edit. It stays open until the edit is written, so nothing typed is lost. */
export function EditSheet({ title, send, close, wide, onLeave = close, children }: EditSheetProps) {
  return (
    <Sheet title={title} class={wide ? "wide" : undefined} onClose={onLeave}>
      <Form onSubmit={async () => (await review("Save", send)) && close()}>
        {children}
        <Button kind="primary" type="submit">
          Review
        </Button>
      </Form>
    </Sheet>
  );
}
