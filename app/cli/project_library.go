package cli

import (
	"slices"

	"github.com/spf13/cobra"

	"reins/agents/junie/config"
	"reins/internal/api"
	"reins/project/edit"
	"reins/project/library"
)

func (c *cli) libraryCommand(kind config.Kind) *cobra.Command {
	list := c.projectRun("list", "List the "+kind.Folder()+" of every root", cobra.NoArgs, func(p inProject) error {
		all := library.List(p.setup)
		warn(all.Problems)
		entries := slices.DeleteFunc(all.Entries, func(entry api.LibraryEntry) bool { return entry.Kind != string(kind) })
		return show(p.cmd, entries, func([]api.LibraryEntry) {
			table("NAME\tSCOPE\tSTATE\tFILE\tREMARK", entries, func(e api.LibraryEntry) []any {
				return []any{e.Name, e.Scope, pick(e.Active, "active", pick(e.Broken, "broken", "not loaded")), e.Label, e.Reason}
			})
			if kind == config.Skill {
				sayAll("\n", all.Notices...)
			}
		})
	})
	create := scopeFlag(scopeToWrite, c.projectEdit("create NAME", "Add one to the "+kind.Folder(), cobra.ExactArgs(1), func(p inProject) (*edit.Plan, error) {
		return library.Create(p.setup, api.NewLibraryEntry{
			Kind: string(kind), Scope: p.flag("scope"), Name: p.args[0], Description: p.flag("description"), Body: p.flag("body"),
		})
	}))
	create.Flags().String("description", "", "what it does, and when to use it")
	create.Flags().String("body", "", "its instructions")

	command := group(kind.Folder(), "See and create Junie's "+kind.Folder(), list, create)
	if kind == config.Skill {
		command.AddCommand(scopeFlag(scopeToWrite, c.projectEdit("add-folder DIR", "Register one more folder of skills", cobra.ExactArgs(1),
			func(p inProject) (*edit.Plan, error) {
				return library.AddFolder(p.setup, api.SkillFolder{Scope: p.flag("scope"), Path: fromHere(p.args[0])})
			})))
	}
	return command
}
