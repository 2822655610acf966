import { useState } from "preact/hooks";
import { Button, Card, CopyButton, Empty, Field, Loaded, link, Notice, Row, type Schema, Screen, Switch } from "../kit";
import { TimeLeft } from "../ui/time";
import { usePairing } from "./usePairing";
import "./reach.css";

interface InvitationProps {
  pairing: Schema["Pairing"];
  address: string;
  onAddress: (address: string) => void;
  renew: () => void;
}

function Invitation({ pairing, address, onAddress, renew }: InvitationProps) {
  const links = pairing.links;
  const chosen = links.find((each) => each.address === address) ?? links[0];
  if (!chosen) return null;
  return (
    <>
      {pairing.note && <Notice tone="warn">{pairing.note}</Notice>}
      <Card padded>
        <div class="pairing stack">
          <h2>Scan with the phone's camera</h2>
          <img
            class="pairing-qr"
            src={`data:image/png;base64,${chosen.qr}`}
            alt="QR code for pairing"
            width={264}
            height={264}
          />
          <p class="muted small">
            Or open <span class="reach-address">{chosen.address}</span> and type:
          </p>
          {pairing.code ? (
            <div class="cluster">
              <output class="pairing-code">{pairing.code}</output>
              <CopyButton text={pairing.code} label="Copy the code" />
            </div>
          ) : (
            <Button onClick={renew}>Too many wrong tries. Get a new code</Button>
          )}
          <p class="muted small">
            Works once. Renews in <TimeLeft until={pairing.expiresAt} />
          </p>
        </div>
      </Card>
      {links.length > 1 && (
        <Field label="Address">
          <select value={chosen.address} onChange={(event) => onAddress(event.currentTarget.value)}>
            {links.map((each) => (
              <option key={each.address} value={each.address}>
                {each.label} ({new URL(each.address).hostname})
              </option>
            ))}
          </select>
        </Field>
      )}
      {chosen.warning && <Notice>{chosen.warning}</Notice>}
    </>
  );
}

export default function Pair() {
  const [away, setAway] = useState(false);
  const [address, setAddress] = useState("");
  const pairing = usePairing(away);
  function changeAway(value: boolean) {
    setAway(value);
    setAddress("");
  }
  return (
    <Screen title="Pair phone" back={link("devices")}>
      {pairing.data?.state === "used" ? (
        <Empty icon="check" title={`${pairing.data.device} is paired`}>
          <Button kind="primary" href={link("devices")}>
            Done
          </Button>
        </Empty>
      ) : (
        <>
          <Card>
            <Row icon="globe" title="Use it away from home">
              <Switch label="Use it away from home" checked={away} onChange={changeAway} />
            </Row>
          </Card>
          <Loaded of={pairing}>
            {(data) => <Invitation pairing={data} address={address} onAddress={setAddress} renew={pairing.reload} />}
          </Loaded>
        </>
      )}
    </Screen>
  );
}
