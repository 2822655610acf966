import { useState } from "preact/hooks";
import { api, byId, Field, type Schema, Segmented } from "../kit";
import { EditSheet } from "./EditSheet";
import { type Scope, ScopeChoice, TextField } from "./fields";
import type { TopicProps } from "./parts";

const kinds = [
  { value: "local", label: "Local" },
  { value: "remote", label: "Remote" },
] as const;

function toLines(values: Record<string, string> | undefined, separator: string): string {
  return Object.entries(values ?? {})
    .map((pair) => pair.join(separator))
    .join("\n");
}

function fromLines(text: string, separator: string): Record<string, string> {
  const pairs = text.split("\n").flatMap((line, index) => {
    const at = line.indexOf(separator);
    if (at >= 0) return [[line.slice(0, at).trim(), line.slice(at + 1).trim()]];
    if (line.trim()) throw new Error(`Line ${index + 1} needs a “${separator}” between the name and the value.`);
    return [];
  });
  return Object.fromEntries(pairs);
}

export function ServerForm({ tab, server, close }: TopicProps & { server?: Schema["SetupServer"]; close: () => void }) {
  const listedArgs = server?.args?.join("\n") ?? "";
  const [name, setName] = useState(server?.name ?? "");
  const [scope, setScope] = useState<Scope>("project");
  const [kind, setKind] = useState<"local" | "remote">(server?.url ? "remote" : "local");
  const [command, setCommand] = useState(server?.command ?? "");
  const [args, setArgs] = useState(listedArgs);
  const [env, setEnv] = useState(toLines(server?.env, "="));
  const [url, setUrl] = useState(server?.url ?? "");
  const [headers, setHeaders] = useState(toLines(server?.headers, ": "));
  const [wait, setWait] = useState(server?.timeout?.toString() ?? "");

  function send(confirm?: string) {
    // Lines cannot hold an empty argument or one with a line break, so an untouched list goes back as it came.
    const words = args === listedArgs ? server?.args : args.split("\n").filter(Boolean);
    const target =
      kind === "local" ? { command, args: words, env: fromLines(env, "=") } : { url, headers: fromLines(headers, ":") };
    const definition = { ...target, timeout: Number(wait) };
    return api.POST("/api/tabs/{id}/project/servers", {
      ...byId(tab.id),
      body: { action: server ? "change" : "add", name, where: server?.path ?? scope, definition, confirm },
    });
  }
  const kept = server ? " A masked value that you leave alone is kept." : "";
  return (
    <EditSheet title={server ? `Edit ${server.name}` : "Add an MCP server"} send={send} close={close}>
      {!server && <TextField required label="Name" value={name} onChange={setName} />}
      {!server && <ScopeChoice value={scope} onChange={setScope} />}
      <Segmented label="Kind" options={kinds} value={kind} onChange={setKind} />
      {kind === "local" ? (
        <>
          <TextField required label="Program" placeholder="npx" value={command} onChange={setCommand} />
          <TextField label="Arguments" hint="One to a line, without quotes." rows={3} value={args} onChange={setArgs} />
          <TextField
            label="Variables"
            hint={`NAME=value, one to a line.${kept}`}
            rows={2}
            value={env}
            onChange={setEnv}
          />
        </>
      ) : (
        <>
          <TextField required label="URL" placeholder="https://" value={url} onChange={setUrl} />
          <TextField
            label="Headers"
            hint={`Name: value, one to a line.${kept}`}
            rows={2}
            value={headers}
            onChange={setHeaders}
          />
        </>
      )}
      <Field label="Timeout in milliseconds">
        <input type="number" placeholder="60000" value={wait} onInput={(event) => setWait(event.currentTarget.value)} />
      </Field>
    </EditSheet>
  );
}
