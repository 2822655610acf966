import { useEffect, useRef } from "preact/hooks";
import { api, baseName, call, Empty, Field, Loaded, navigate, Screen, type ScreenProps, useResource } from "../kit";
import { Claims, Members } from "./Members";
import { Messages } from "./Messages";
import { Teammates } from "./Teammates";
import "./team.css";

const addressOf = (dir: string) => `#/team?${new URLSearchParams({ dir })}`;

const listTeams = (dir?: string) => call(api.GET("/api/teams", { params: { query: { dir } } }));

/** Every team, and the one to show: that of the folder in the address, or else the first with an agent at work. */
async function fetchTeams(dir?: string) {
  const [all, named] = await Promise.all([listTeams(), dir ? listTeams(dir) : []]);
  const shown = named[0] ?? all.find((team) => team.members.some((member) => member.working)) ?? all[0];
  return { all: shown && !all.some(({ id }) => id === shown.id) ? [shown, ...all] : all, shown };
}

/** The agents in one repository: who they are, what they have claimed and what they have written. */
export default function Team({ query }: ScreenProps) {
  const dir = query.get("dir") ?? undefined;
  const pinned = useRef<string>(undefined);
  async function fetchPinned() {
    const fetched = await fetchTeams(dir ?? pinned.current);
    if (!dir) pinned.current = fetched.shown?.dir;
    return fetched;
  }
  const teams = useResource(fetchPinned, [dir === pinned.current ? undefined : dir], "team");
  const first = teams.data?.shown?.dir;
  // The address keeps to the team first shown, so that the screen cannot switch under a message being typed.
  useEffect(() => {
    if (dir || !first) return;
    pinned.current = first;
    location.replace(addressOf(first));
  }, [dir, first]);
  return (
    <Screen title="Team" subtitle={first && baseName(first)}>
      <Loaded of={teams}>
        {({ all, shown }) =>
          shown ? (
            <>
              {all.length > 1 && (
                <Field label="Repository">
                  <select
                    value={all.find(({ id }) => id === shown.id)?.dir}
                    onChange={(event) => navigate(addressOf(event.currentTarget.value))}
                  >
                    {all.map((team) => (
                      <option key={team.id} value={team.dir}>
                        {team.dir}
                      </option>
                    ))}
                  </select>
                </Field>
              )}
              <Members team={shown} />
              <Claims team={shown} />
              <Messages team={shown} />
              <Teammates team={shown} />
            </>
          ) : (
            <Empty icon="team" title="No agent is in a repository">
              <p>
                Agents that share a repository show up here, with the files that they have claimed. Tabs join by
                themselves; for Junie in a terminal or the IDE, run <code>reins team init</code>.
              </p>
            </Empty>
          )
        }
      </Loaded>
    </Screen>
  );
}
