package cli

import (
	"cmp"
	"fmt"
	"strconv"

	"github.com/spf13/cobra"

	"reins/internal/api"
	"reins/project/allowlist"
	"reins/project/edit"
)

func (c *cli) allowlistCommand() *cobra.Command {
	inGroup := func(command *cobra.Command) *cobra.Command {
		command.Flags().String("group", "", "executables, fileEditing, mcpTools, readOutsideProject or readSecretFile")
		return command
	}
	// change makes a command whose first arguments are rule numbers, if it takes any.
	change := func(use, short string, args, numbers int, fill func(inProject, *api.AllowlistEdit)) *cobra.Command {
		return c.projectEdit(use, short, cobra.ExactArgs(args), func(p inProject) (_ *edit.Plan, err error) {
			change := api.AllowlistEdit{Action: p.cmd.Name(), Value: p.args[0]}
			for i, number := range []*int{&change.Number, &change.To}[:numbers] {
				if *number, err = strconv.Atoi(p.args[i]); err != nil {
					return nil, usageError{fmt.Errorf("%q is not a rule's number", p.args[i])}
				}
			}
			fill(p, &change)
			return allowlist.Edit(p.setup, change)
		})
	}
	ofGroup := func(p inProject, change *api.AllowlistEdit) { change.Group = p.flag("group") }

	var at int
	add := inGroup(change("add allow|ask", "Add a rule, to executables unless --group is given", 1, 0, func(p inProject, change *api.AllowlistEdit) {
		change.Group, change.To = p.flag("group"), at
		change.Rule = api.AllowRule{Prefix: p.flag("prefix"), Pattern: p.flag("pattern"), Action: p.args[0]}
	}))
	add.Flags().String("prefix", "", "a literal start")
	add.Flags().String("pattern", "", "a glob")
	add.Flags().IntVar(&at, "at", 0, "the rule's number; by default it goes last")

	return group("allowlist", "See, try and edit what Junie may do unasked",
		c.projectRun("list", "List the rules", cobra.NoArgs, listRules),
		inGroup(c.projectRun("check COMMAND", "Say which rule decides a command, or with --group a path or a tool", cobra.ExactArgs(1), checkAction)),
		add,
		inGroup(change("move N TO", "Give a rule another number", 2, 2, ofGroup)),
		inGroup(change("remove N", "Remove a rule", 1, 1, ofGroup)),
		inGroup(change("default allow|ask|unset", "Set what happens when no rule matches, in all or in one group", 1, 0, func(p inProject, change *api.AllowlistEdit) {
			change.Group, change.Value = p.flag("group"), pick(change.Value == "unset", "", change.Value)
		})),
		change("readonly true|false", "Let read-only commands run unasked, or not", 1, 0, func(inProject, *api.AllowlistEdit) {}),
	)
}

func listRules(p inProject) error {
	list := allowlist.Read(p.setup)
	warn(list.Problems)
	return cmp.Or(show(p.cmd, list, func(api.Allowlist) {
		if len(list.Groups) == 0 {
			return
		}
		say("%s\ndefaultBehavior: %s\nallowReadonlyCommands: %t", list.Label, list.DefaultBehavior, list.AllowReadonlyCommands)
		for _, group := range list.Groups {
			say("%s%s", group.Name, pick(group.Default == "", "", " (default: "+group.Default+")"))
			for i, rule := range group.Rules {
				say("%4d  %-5s  %s", i+1, rule.Action, allowlist.Describe(rule))
			}
		}
		sayAll("\n", list.Notices...)
	}), allowlist.Rejection(list))
}

func checkAction(p inProject) error {
	verdict, err := allowlist.Check(p.setup, api.AllowlistTrial{Group: p.flag("group"), Subject: p.args[0]})
	if err != nil {
		return err
	}
	return show(p.cmd, verdict, func(api.AllowVerdict) {
		say("%s: %s", verdict.Action, verdict.Reason)
		if len(verdict.Parts) > 1 {
			table("PART\tACTION\tREASON", verdict.Parts, func(part api.AllowPart) []any { return []any{part.Subject, part.Action, part.Reason} })
		}
	})
}
