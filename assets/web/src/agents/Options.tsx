import { useState } from "preact/hooks";
import {
  api,
  askText,
  Button,
  confirmAction,
  errorText,
  Field,
  Form,
  hasStatus,
  IconButton,
  Notice,
  Row,
  Sheet,
  Switch,
  showDialog,
} from "../kit";
import type { AgentProps } from "./AgentCard";

/** The status of a save on a workstation that has no keychain. */
const NO_KEYCHAIN = 424;

const PLACES = { keychain: "In the keychain", "reins.env": "In reins.env", environment: "In the environment" };

const named = (name: string) => ({ params: { path: { name } } });

function AddKey({ names, close }: { names: string[]; close: () => void }) {
  const [name, setName] = useState(names[0] ?? "");
  const [value, setValue] = useState("");
  const [refusal, setRefusal] = useState<unknown>();
  const [file, setFile] = useState(false);
  async function save() {
    try {
      await api.PUT("/api/keys/{name}", { ...named(name), body: { value, file } });
      close();
    } catch (error) {
      const noKeychain = hasStatus(error, NO_KEYCHAIN);
      setFile(file || noKeychain);
      setRefusal(noKeychain ? undefined : error);
    }
  }
  return (
    <Sheet title="Add a key" onClose={close}>
      <Form onSubmit={save}>
        <Field label="Name">
          <select value={name} onChange={(event) => setName(event.currentTarget.value)}>
            {names.map((option) => (
              <option key={option}>{option}</option>
            ))}
          </select>
        </Field>
        <Field label="Key" hint="It stays on the workstation, goes only to this agent, and is never shown again.">
          <input
            type="password"
            autocomplete="off"
            autofocus
            value={value}
            onInput={(event) => setValue(event.currentTarget.value)}
          />
        </Field>
        {file && (
          <Notice tone="warn">
            This workstation has no keychain. The key can go in reins.env instead, a plain file that only your user can
            read.
          </Notice>
        )}
        {!!refusal && <Notice tone="danger">{errorText(refusal)}</Notice>}
        <Button kind="primary" type="submit" disabled={!value.trim()}>
          {file ? "Save in reins.env" : "Save in the keychain"}
        </Button>
      </Form>
    </Sheet>
  );
}

async function removeKey(name: string) {
  const body = <p>Reins cannot show it or bring it back.</p>;
  if (await confirmAction({ title: `Remove ${name}?`, body, action: "Remove", danger: true })) {
    await api.DELETE("/api/keys/{name}", named(name));
  }
}

/** An agent's keys, and the user's own flags for it. */
export function Options({ agent: { id, name, keys, login }, settings }: AgentProps) {
  const flags = settings.get(`agentArgs.${id}`) ?? "";
  const editFlags = () =>
    askText({
      title: `Flags for ${name}`,
      label: "Quoted as in a shell. They apply from the agent's next start.",
      action: "Save",
      value: flags,
      save: (text) => settings.set(`agentArgs.${id}`, text),
    });
  return (
    <>
      {login.keys?.map((key) => (
        <Row key={key.name} icon="key" title={<span class="mono small">{key.name}</span>} detail={PLACES[key.place]}>
          {key.place !== "environment" && (
            <IconButton icon="trash" label={`Remove ${key.name}`} onClick={() => removeKey(key.name)} />
          )}
        </Row>
      ))}
      {login.contested && (
        <Row icon="bolt" title="Bill the key" detail="In place of the subscription">
          <Switch
            label={`Bill the key of ${name}`}
            checked={settings.get(`agentKey.${id}`) === "true"}
            onChange={(on) => settings.set(`agentKey.${id}`, String(on))}
          />
        </Row>
      )}
      {flags && (
        <Row icon="terminal" title={<span class="mono small">{flags}</span>} detail="Your flags">
          <IconButton icon="trash" label="Remove the flags" onClick={() => settings.set(`agentArgs.${id}`, "")} />
        </Row>
      )}
      <div class="agent-part cluster">
        {keys && (
          <Button icon="plus" onClick={() => void showDialog((close) => <AddKey names={keys} close={close} />)}>
            Add a key
          </Button>
        )}
        <Button icon="edit" onClick={editFlags}>
          Edit flags
        </Button>
      </div>
    </>
  );
}
