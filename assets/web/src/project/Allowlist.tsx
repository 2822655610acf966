import { api, byId, Card, call, Loaded, Section, Segmented, Switch, useResource } from "../kit";
import { Detail, Entry, Footnotes, Notices, TOPIC, type TopicProps } from "./parts";
import { actions, type Change, RuleGroup } from "./RuleGroup";
import { review } from "./review";
import { Trial } from "./Trial";

export function Allowlist({ tab }: TopicProps) {
  const resource = useResource(() => call(api.GET("/api/tabs/{id}/project/allowlist", byId(tab.id))), [tab.id], TOPIC);
  const version = resource.data?.version;
  const change: Change = (edit) => (confirm) =>
    api.POST("/api/tabs/{id}/project/allowlist", { ...byId(tab.id), body: { ...edit, version, confirm } });
  return (
    <Loaded of={resource}>
      {(list) => (
        <>
          <Notices
            tone="danger"
            texts={list.rejected?.map((place) => `Junie would reject this file and overwrite it. ${place}`)}
          />
          <Notices tone="warn" texts={list.problems} />
          {!list.rejected && <Trial tab={tab} list={list} />}
          {list.groups.length > 0 && (
            <Section title={`${list.label}, for all your projects`}>
              <Card>
                <Entry
                  title="When no rule matches"
                  actions={
                    <Segmented
                      label="When no rule matches"
                      options={actions}
                      value={list.defaultBehavior}
                      onChange={(value) => review("Save", change({ action: "default", value }))}
                    />
                  }
                />
                <Entry
                  title="Allow read-only commands"
                  actions={
                    <Switch
                      label="Allow read-only commands"
                      checked={list.allowReadonlyCommands}
                      onChange={(on) => review("Save", change({ action: "readonly", value: String(on) }))}
                    />
                  }
                >
                  <Detail>Such as ls, cat and grep</Detail>
                </Entry>
              </Card>
            </Section>
          )}
          {list.groups.map((group) => (
            <RuleGroup key={group.name} group={group} change={change} />
          ))}
          <Footnotes texts={list.notices} />
        </>
      )}
    </Loaded>
  );
}
