import {
  ago,
  api,
  Badge,
  Button,
  base,
  byId,
  Card,
  call,
  confirmAction,
  Empty,
  Loaded,
  link,
  Row,
  type Schema,
  Screen,
  Section,
  useResource,
} from "../kit";
import { Workstations } from "./Workstations";
import "./reach.css";

async function revoke({ id, name, current }: Schema["Device"]) {
  const agreed = await confirmAction({
    title: current ? "Revoke this device?" : `Revoke ${name}?`,
    body: <p>It is signed out at once and gets no more alerts. To use it again, pair it again.</p>,
    action: "Revoke",
    danger: true,
  });
  if (agreed) await api.DELETE("/api/devices/{id}", byId(id));
}

function DeviceList({ devices }: { devices: Schema["Device"][] }) {
  if (!devices.length) {
    return (
      <Empty icon="phone" title="No phone is paired">
        <p>A paired phone shows the same tabs, and can answer for you.</p>
      </Empty>
    );
  }
  return (
    <Card>
      {devices.map((device) => (
        <Row
          key={device.id}
          icon="phone"
          title={device.name}
          detail={device.current ? "This device" : `Last seen ${ago(device.lastSeen)}`}
        >
          <Button kind="danger" label={`Revoke ${device.name}`} onClick={() => revoke(device)}>
            Revoke
          </Button>
        </Row>
      ))}
    </Card>
  );
}

async function moveTo(address: string) {
  location.assign((await call(api.POST("/api/reach/move", { body: { address } }))).url);
}

/** The workstation's addresses. A paired device can go to another with no new scan. */
function Addresses() {
  const reach = useResource(() => call(api.GET("/api/reach")), [], "config");
  return (
    <Section title="Addresses of this workstation">
      <Loaded of={reach}>
        {({ addresses }) => (
          <Card>
            {addresses.map(({ label, address }) => (
              <Row key={address} title={label} detail={<span class="reach-address">{address}</span>}>
                {address === base.href ? (
                  <Badge tone="accent">In use</Badge>
                ) : (
                  <Button label={`Move to ${address}`} onClick={() => moveTo(address)}>
                    Move
                  </Button>
                )}
              </Row>
            ))}
          </Card>
        )}
      </Loaded>
      <p class="muted small">Drafts stay behind when you move, and alerts need turning on at the new address.</p>
    </Section>
  );
}

export default function Devices() {
  const devices = useResource(() => call(api.GET("/api/devices")), [], "devices");
  const pair = (
    <Button kind="primary" icon="plus" href={link("pair")}>
      Pair phone
    </Button>
  );
  return (
    <Screen title="Devices">
      <Section title="Paired" actions={pair}>
        <Loaded of={devices}>{(list) => <DeviceList devices={list} />}</Loaded>
      </Section>
      <Card>
        <Row icon="bell" title="Alerts" detail="Know when an agent needs you" href={link("alerts")} />
        <Row icon="shield" title="Audit list" detail="Who paired, approved or changed what" href={link("audit")} />
      </Card>
      {devices.data?.some((device) => device.current) && <Addresses />}
      <Workstations />
    </Screen>
  );
}
