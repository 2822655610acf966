import { Exact } from "../diff/Exact";
import { agentName, api, Card, call, confirmAction, type Schema } from "../kit";

function Loads({ setup }: { setup: Schema["FolderSetup"] }) {
  return (
    <>
      <p>
        When it starts in <b>{setup.dir}</b>, {agentName(setup.agent)} will run or obey these without asking.
      </p>
      <Card>
        {setup.loads?.map(({ file, name, runs }) => (
          <div class="row" key={`${file} ${name} ${runs}`}>
            <span class="row-text">
              <span>
                <Exact text={name} />{" "}
                <span class="muted small">
                  in <Exact text={file} />
                </span>
              </span>
              <code>
                <Exact text={runs} />
              </code>
            </span>
          </div>
        ))}
      </Card>
      <p class="muted small">Reins asks again if any of it changes.</p>
    </>
  );
}

/** Shows what a folder would run, if the user has yet to trust that. Resolves to whether the agent may start there. */
export async function ensureTrust(dir: string, agent: string): Promise<boolean> {
  const setup = await call(api.GET("/api/folders/setup", { params: { query: { dir, agent } } }));
  if (setup.trusted) return true;
  const agreed = await confirmAction({ title: "Trust this folder?", body: <Loads setup={setup} />, action: "Trust" });
  if (agreed) await api.POST("/api/folders/trust", { body: { dir: setup.dir, agent, fingerprint: setup.fingerprint } });
  return agreed;
}
