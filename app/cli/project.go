package cli

import (
	"io"
	"os"

	"github.com/spf13/cobra"

	"reins/agents/junie/config"
	"reins/app"
	"reins/internal/api"
	"reins/internal/textfile"
	"reins/project"
	"reins/project/capability"
	"reins/project/edit"
	"reins/project/guidelines"
	"reins/project/hooks"
)

// inProject is one run of a project command. These work without the running app,
// so they call the packages that its routes call.
type inProject struct {
	*project.Workstation
	setup *config.Setup
	cmd   *cobra.Command
	args  []string
}

func (p inProject) flag(name string) string { return p.cmd.Flag(name).Value.String() }

func (p inProject) isSet(name string) bool { return p.flag(name) == "true" }

func (c *cli) projectCommand() *cobra.Command {
	command := group("project", "See and edit what Junie loads in a folder",
		c.guidelinesCommand(), c.mcpCommand(), c.allowlistCommand(), c.extensionsCommand(),
		c.libraryCommand(config.Skill), c.libraryCommand(config.Agent), c.libraryCommand(config.Command),
		group("hooks", "See Junie's hooks", c.projectRun("list", "List the hooks, and where each fires", cobra.NoArgs, listHooks)),
		c.projectEdit("edit FILE", "Replace a guideline, skill, agent or command with the text on stdin", cobra.ExactArgs(1), replaceText),
		jsonFlag(&cobra.Command{
			Use: "capabilities", Short: "Show what works in which way of running Junie", Args: cobra.NoArgs,
			RunE: func(cmd *cobra.Command, _ []string) error {
				return show(cmd, capability.Table(), func([]api.JunieFeature) {
					say("| Feature | Terminal | One-shot | ACP | IDE | Note | Source | Read at |\n|---|---|---|---|---|---|---|---|\n%s", capability.Markdown())
				})
			},
		}),
	)
	command.PersistentFlags().String("dir", ".", "the project's folder")
	return command
}

func (c *cli) projectRun(use, short string, args cobra.PositionalArgs, run func(inProject) error) *cobra.Command {
	return jsonFlag(&cobra.Command{Use: use, Short: short, Args: args, RunE: func(cmd *cobra.Command, args []string) error {
		return app.WithProject(cmd.Context(), c.dataDir, func(workstation *project.Workstation) (err error) {
			p := inProject{Workstation: workstation, cmd: cmd, args: args}
			if p.setup, err = workstation.Setup(p.flag("dir")); err != nil {
				return err
			}
			return run(p)
		})
	}})
}

func (c *cli) guidelinesCommand() *cobra.Command {
	command := c.projectRun("guidelines", "List the guideline files, active or hidden, with the reason", cobra.NoArgs, func(p inProject) error {
		list := guidelines.List(p.setup)
		warn(list.Problems)
		if p.isSet("text") {
			return show(p.cmd, list.Combined, func(text string) { say("%s", text) })
		}
		return show(p.cmd, list.Files, func(files []api.Guideline) {
			table("FILE\tSTATE\tREASON", files, func(file api.Guideline) []any {
				return []any{file.Label, pick(file.Active, "active", "hidden") + pick(file.Uncertain, "?", ""), file.Reason}
			})
			for _, other := range list.Importable {
				say("Junie does not read %s; `reins project guidelines import` copies it in.", other.Label)
			}
		})
	})
	command.Flags().Bool("text", false, "print the combined text instead")
	command.AddCommand(c.projectEdit("import [FILE...]", "Append other agents' instructions to the guidelines in force", cobra.ArbitraryArgs,
		func(p inProject) (*edit.Plan, error) { return guidelines.Import(p.setup, p.args) }))
	return command
}

func replaceText(p inProject) (*edit.Plan, error) {
	text, err := project.OpenText(p.setup, p.args[0])
	if err != nil {
		return nil, err
	}
	data, err := io.ReadAll(io.LimitReader(os.Stdin, textfile.MaxSize+1))
	if err != nil {
		return nil, err
	}
	text.Text = string(data)
	return project.SaveText(p.setup, text)
}

func listHooks(p inProject) error {
	list := hooks.List(p.setup)
	warn(list.Problems)
	return show(p.cmd, list.Hooks, func(all []api.SetupHook) {
		source := ""
		for _, hook := range all {
			if hook.Label != source {
				source = hook.Label
				say("%s", source)
			}
			say("  %s%s: %s", hook.Event, pick(hook.Matcher == "", "", " ("+hook.Matcher+")"), hook.Command)
			sayAll("    ", pick(hook.Skipped == "", "It "+capability.Describe(hook.Fires)+".", "Skipped. "+hook.Skipped))
			sayAll("    Warning: ", hook.Warnings...)
		}
		sayAll("\n", list.Notices...)
	})
}

func pick(condition bool, yes, no string) string {
	if condition {
		return yes
	}
	return no
}
