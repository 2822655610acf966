import { useState } from "preact/hooks";
import { Badge, Button, Card, Menu, MenuItem, type Schema, Section, Segmented, showDialog } from "../kit";
import { EditSheet } from "./EditSheet";
import { TextField } from "./fields";
import { Command } from "./parts";
import { review, type Send } from "./review";

export type Change = (edit: Schema["AllowlistEdit"]) => Send;

export const actions = [
  { value: "ask", label: "Ask" },
  { value: "allow", label: "Allow" },
] as const;

const matchers = [
  { value: "prefix", label: "Starts with" },
  { value: "pattern", label: "Glob" },
] as const;

export function ActionBadge({ action }: { action: string }) {
  const known = actions.find(({ value }) => value === action);
  if (!known) return <Badge tone="danger">{action || "No action"}</Badge>;
  return <Badge tone={action === "allow" ? "ok" : "warn"}>{known.label}</Badge>;
}

interface GroupProps {
  group: Schema["AllowGroup"];
  change: Change;
}

function RuleForm({ group, change, number, close }: GroupProps & { number?: number; close: () => void }) {
  const old = number ? group.rules[number - 1] : undefined;
  const [matcher, setMatcher] = useState<"prefix" | "pattern">(old?.pattern ? "pattern" : "prefix");
  const [text, setText] = useState(old?.prefix ?? old?.pattern ?? "");
  const [action, setAction] = useState<"ask" | "allow">(old && old.action !== "allow" ? "ask" : "allow");
  const send = change({ action: old ? "change" : "add", group: group.name, number, rule: { [matcher]: text, action } });
  return (
    <EditSheet title={old ? `Rule ${number}` : "Add a rule"} send={send} close={close}>
      <Segmented label="Match by" options={matchers} value={matcher} onChange={setMatcher} />
      <TextField
        required
        label={matcher === "prefix" ? "Prefix" : "Pattern"}
        hint={matcher === "pattern" ? "* and ? stop at a slash, ** does not; [abc] and [!abc] are sets." : undefined}
        value={text}
        onChange={setText}
      />
      <Segmented label="Action" options={actions} value={action} onChange={setAction} />
    </EditSheet>
  );
}

/** One group's rules, in the order that Junie tries them. */
export function RuleGroup({ group, change }: GroupProps) {
  const open = (number?: number) => void showDialog((close) => <RuleForm {...{ group, change, number, close }} />);
  const edit = (label: string, fields: Schema["AllowlistEdit"]) =>
    review(label, change({ ...fields, group: group.name }));
  return (
    <Section
      title={group.covers}
      actions={
        <Button label={`Add a rule to ${group.name}`} onClick={() => open()}>
          Add
        </Button>
      }
    >
      <Card>
        {group.rules.map((rule, index) => {
          const number = index + 1;
          const moveTo = (to: number) => () => edit("Move", { action: "move", number, to });
          return (
            <div key={number} class="row project-entry">
              <span class="muted small">{number}</span>
              <span class="grow">
                <span class="muted small">{rule.pattern ? "glob " : "starts with "}</span>
                <Command text={rule.prefix ?? rule.pattern ?? ""} />
              </span>
              <ActionBadge action={rule.action} />
              <Menu title={`Rule ${number} of ${group.name}`}>
                <MenuItem icon="edit" title="Edit" onClick={() => open(number)} />
                {number > 2 && <MenuItem icon="send" title="Move to the top" onClick={moveTo(1)} />}
                {number > 1 && <MenuItem icon="up" title="Move up" onClick={moveTo(number - 1)} />}
                {number < group.rules.length && <MenuItem icon="down" title="Move down" onClick={moveTo(number + 1)} />}
                <MenuItem icon="trash" title="Remove" onClick={() => edit("Remove", { action: "remove", number })} />
              </Menu>
            </div>
          );
        })}
        <div class="row project-entry">
          <span class="grow muted small">{group.rules.length ? "Otherwise" : "No rules"}</span>
          <Segmented
            label={`Default of ${group.name}`}
            options={[{ value: "", label: "Default" }, ...actions]}
            value={group.default ?? ""}
            onChange={(value) => edit("Save", { action: "default", value })}
          />
        </div>
      </Card>
    </Section>
  );
}
