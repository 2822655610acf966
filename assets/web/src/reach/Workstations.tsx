import { api, askText, Button, Card, call, IconButton, Loaded, Row, Section, useResource } from "../kit";

function add() {
  askText({
    title: "Add a workstation",
    label: "Its https address",
    action: "Add",
    save: (address) => api.POST("/api/workstations", { body: { address } }),
  });
}

/** Links only: each workstation keeps its own devices, settings and logins. */
export function Workstations() {
  const links = useResource(() => call(api.GET("/api/workstations")), [], "workstations");
  const remove = (address: string) => api.DELETE("/api/workstations", { params: { query: { address } } });
  const actions = (
    <Button icon="plus" onClick={add}>
      Add
    </Button>
  );
  return (
    <Section title="Other workstations" actions={actions}>
      <Loaded of={links}>
        {(addresses) =>
          addresses.length ? (
            <Card>
              {addresses.map((address) => (
                <Row key={address} icon="monitor" title={address.slice("https://".length, -1)}>
                  <IconButton icon="external" label={`Open ${address}`} href={address} />
                  <IconButton icon="trash" label={`Remove ${address}`} onClick={() => remove(address)} />
                </Row>
              ))}
            </Card>
          ) : (
            <p class="muted small">Keep links to Reins on your other machines here. Each is paired on its own.</p>
          )
        }
      </Loaded>
    </Section>
  );
}
