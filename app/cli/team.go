package cli

import (
	"cmp"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"time"

	"github.com/spf13/cobra"

	"reins/internal/api"
	"reins/project/edit"
	"reins/team/hook"
	"reins/team/setup"
)

func (c *cli) teamCommand() *cobra.Command {
	command := group("team", "See and set up the agents that share a repository",
		jsonFlag(&cobra.Command{Use: "status", Short: "List the members, claims and messages of every team, or of --dir's", Args: cobra.NoArgs, RunE: c.teamStatus}),
		c.teamSendCommand(),
		&cobra.Command{
			Use: "release MEMBER [PATH]", Short: "End a member's claim, or all of its claims", Args: cobra.RangeArgs(1, 2),
			RunE: func(cmd *cobra.Command, args []string) error {
				return c.client.Do(cmd.Context(), http.MethodPost, "/api/teams/release", api.TeamRelease{Member: args[0], Path: append(args, "")[1]})
			},
		},
		c.teamSetupCommand("init", "Write the files by which Junie in a terminal or the IDE joins the team", func(p inProject) (*edit.Plan, error) {
			return setup.Init(p.setup, p.isSet("user"))
		}),
		c.teamSetupCommand("remove", "Undo `team init`", func(p inProject) (*edit.Plan, error) { return setup.Remove(p.setup, p.isSet("user")) }),
		jsonFlag(&cobra.Command{Use: "invite", Short: "Print a link by which a teammate's Reins joins this repository's team", Args: cobra.NoArgs, RunE: c.teamInvite}),
		c.teamJoinCommand(),
		&cobra.Command{
			Use: "unlink NAME", Short: "Remove a teammate, or leave an inviter's team", Args: cobra.ExactArgs(1),
			RunE: func(cmd *cobra.Command, args []string) error {
				return c.postToTeam(cmd, "/api/teams/part", func(team string) any { return api.TeamParting{Team: team, Name: args[0]} })
			},
		},
	)
	command.PersistentFlags().String("dir", ".", "the project's folder")
	return command
}

// teamDir returns --dir as the running app needs it, which has another working folder.
func teamDir(cmd *cobra.Command) string {
	dir := cmd.Flag("dir").Value.String()
	absolute, _ := filepath.Abs(dir) // it fails only in a deleted folder, which the app then reports
	return cmp.Or(absolute, dir)
}

func teamPath(cmd *cobra.Command) string { return "/api/teams?dir=" + url.QueryEscape(teamDir(cmd)) }

func (c *cli) postToTeam(cmd *cobra.Command, path string, bodyFor func(team string) any) error {
	teams, err := api.Call[[]api.Team](cmd.Context(), c.client, http.MethodGet, teamPath(cmd), nil)
	if err != nil {
		return err
	}
	return c.client.Do(cmd.Context(), http.MethodPost, path, bodyFor(teams[0].ID))
}

func (c *cli) teamStatus(cmd *cobra.Command, _ []string) error {
	return fetchAndShow(c, cmd, pick(cmd.Flag("dir").Changed, teamPath(cmd), "/api/teams"), func(teams []api.Team) {
		if len(teams) == 0 {
			say("No agent is in a repository now.")
		}
		for i, team := range teams {
			say("%s%s", pick(i > 0, "\n", ""), team.Dir)
			showTeam(team)
		}
	})
}

func showTeam(team api.Team) {
	teamTable("MEMBER\tSTATE\tWHERE\tEDITS\tTASK", team.Members, func(m api.TeamMember) []any {
		where := pick(m.Tab != "", "tab "+m.Tab, cmp.Or(m.Checkout, "a teammate's machine"))
		return []any{m.ID, pick(m.Working, "working", "idle"), where, pick(m.Unguarded, "seen only afterwards", "-"), m.Task}
	})
	teamTable("CLAIM\tMEMBER\tREASON", team.Claims, func(c api.TeamClaim) []any { return []any{c.Path, c.Member, cmp.Or(c.Reason, "editing")} })
	teamTable("TEAMMATE\tROLE\tSTATE", team.Teammates, func(t api.Teammate) []any {
		return []any{t.Name, pick(t.Inviter, "inviter", "joiner"), pick(t.Online, "online", cmp.Or(t.Problem, "offline"))}
	})
	teamTable("TIME\tFROM\tTO\tMESSAGE", team.Messages, func(m api.TeamMessage) []any {
		return []any{time.UnixMilli(m.At).Format("15:04"), m.From, cmp.Or(m.To, "all"), m.Text}
	})
}

func teamTable[T any](headings string, values []T, row func(T) []any) {
	if len(values) > 0 {
		fmt.Println()
		table(headings, values, row)
	}
}

func (c *cli) teamSendCommand() *cobra.Command {
	var to string
	command := &cobra.Command{
		Use: "send TEXT", Short: "Write to the agents in a repository", Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return c.postToTeam(cmd, "/api/teams/messages", func(team string) any { return api.TeamPost{Team: team, To: to, Text: args[0]} })
		},
	}
	command.Flags().StringVar(&to, "to", "", "one member, in place of all")
	return command
}

func (c *cli) teamSetupCommand(use, short string, makePlan func(inProject) (*edit.Plan, error)) *cobra.Command {
	command := c.projectEdit(use, short, cobra.NoArgs, func(p inProject) (*edit.Plan, error) {
		if tools := p.flag("tools"); tools != hook.Tool {
			return nil, usageError{fmt.Errorf("--tools %s is not known; only %s needs a set-up, and other agents join in tabs", tools, hook.Tool)}
		}
		return makePlan(p)
	})
	command.Flags().String("tools", hook.Tool, "the agent to set up")
	command.Flags().Bool("user", false, "also in your own config.json, whose hooks Junie loads in every project")
	return command
}

func (c *cli) teamInvite(cmd *cobra.Command, _ []string) error {
	invitation, err := api.Call[api.TeamInvitation](cmd.Context(), c.client, http.MethodPost, "/api/teams/invite", api.TeamInvite{Dir: teamDir(cmd)})
	if err != nil {
		return err
	}
	return show(cmd, invitation, func(api.TeamInvitation) {
		say("%s", invitation.URL)
		fmt.Fprintf(os.Stderr, "\nYour teammate runs `reins team join LINK` in their clone. The link works once, until %s.\n", time.UnixMilli(invitation.ExpiresAt).Format("15:04"))
		for _, other := range invitation.Others {
			fmt.Fprintln(os.Stderr, "At another address:", other)
		}
	})
}

func (c *cli) teamJoinCommand() *cobra.Command {
	var name string
	command := &cobra.Command{
		Use: "join LINK", Short: "Join the team that a teammate has invited you to", Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			inviter, err := api.Call[api.Teammate](cmd.Context(), c.client, http.MethodPost, "/api/teams/join", api.TeamJoin{Link: args[0], Dir: teamDir(cmd), Name: name})
			if err != nil {
				return err
			}
			return show(cmd, inviter, func(api.Teammate) { say("Joined the team of %s.", inviter.Name) })
		},
	}
	command.Flags().StringVar(&name, "name", "", "what teammates call this machine (default: its host name)")
	return jsonFlag(command)
}
