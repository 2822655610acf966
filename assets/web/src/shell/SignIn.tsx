import { useState } from "preact/hooks";
import { Button, Field, Form, Notice, touch } from "../kit";
import { pair, pairingError } from "./pairing";

export function SignIn() {
  const [code, setCode] = useState("");
  return (
    <main class="scroll sign-in">
      <div class="stack loose">
        <header class="stack">
          <img src="icon.svg" alt="" width={56} height={56} />
          <h1>Pair with Reins</h1>
          <p class="muted">
            {touch.value ? (
              <>
                On your workstation, choose <b>Pair phone</b> in the tray or run <code>reins pair</code>. Scan the QR,
                or type its code here.
              </>
            ) : (
              <>
                On the workstation, choose <b>Open Reins</b> in the tray or run <code>reins open</code>. From another
                computer, type the code that <code>reins pair</code> shows.
              </>
            )}
          </p>
        </header>
        <div role="alert" hidden={!pairingError.value}>
          <Notice tone="danger">{pairingError.value}</Notice>
        </div>
        <Form onSubmit={() => pair({ code })}>
          <Field label="Pairing code">
            <input
              id="code"
              autocomplete="one-time-code"
              autocapitalize="characters"
              spellcheck={false}
              value={code}
              onInput={(event) => setCode(event.currentTarget.value)}
            />
          </Field>
          <Button kind="primary" type="submit" disabled={!code.trim()}>
            Pair
          </Button>
        </Form>
      </div>
    </main>
  );
}
