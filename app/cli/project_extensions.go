package cli

import (
	"errors"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"reins/internal/api"
	"reins/project/edit"
	"reins/project/extensions"
)

func (c *cli) extensionsCommand() *cobra.Command {
	change := func(action, short, scope string) *cobra.Command {
		command := c.projectEdit(action+" NAME", short, cobra.ExactArgs(1), func(p inProject) (*edit.Plan, error) {
			return extensions.Edit(p.cmd.Context(), p.setup, p.Markets(), api.ExtensionEdit{
				Action: action, Name: p.args[0], Scope: p.flag("scope"), Marketplace: fromHere(p.flag("from")),
			})
		})
		command.Flags().String("from", "", "the marketplace")
		return scopeFlag(scope, command)
	}
	pack := c.projectEdit("pack FOLDER --out MARKETPLACE", "Turn a folder into a native extension and a marketplace entry", cobra.ExactArgs(1),
		func(p inProject) (*edit.Plan, error) {
			if p.flag("out") == "" {
				return nil, usageError{errors.New("give the marketplace's folder with --out")}
			}
			return extensions.Pack(p.setup, extensions.Packing{From: p.args[0], To: p.flag("out"), Name: p.flag("name"), Description: p.flag("description")})
		})
	pack.Flags().String("out", "", "the marketplace's folder, which need not exist")
	pack.Flags().String("name", "", "the extension's name; by default the folder's")
	pack.Flags().String("description", "", "what it is for")

	return group("extensions", "See, install and pack Junie's extensions",
		c.projectRun("list", "List the installed extensions", cobra.NoArgs, listExtensions),
		c.projectRun("browse MARKETPLACE", "List what a marketplace offers", cobra.ExactArgs(1), func(p inProject) error {
			return p.showCatalog(p.Markets().Open(p.cmd.Context(), p.setup, fromHere(p.args[0])))
		}),
		change("install", "Show what an extension brings, and install it", scopeToWrite),
		change("update", "Bring an extension up to date", scopeToPick),
		change("remove", "Remove an extension", scopeToPick),
		pack,
		group("marketplace", "Add or forget a marketplace",
			c.projectRun("add SOURCE", "Add a folder, a git URL or a marketplace.json URL", cobra.ExactArgs(1), func(p inProject) error {
				return p.showCatalog(p.Markets().Add(p.cmd.Context(), p.setup, fromHere(p.args[0])))
			}),
			c.projectRun("remove NAME", "Forget a marketplace; what came from it stays", cobra.ExactArgs(1), func(p inProject) error {
				return p.Markets().Remove(fromHere(p.args[0]))
			}),
		),
	)
}

// fromHere makes an argument absolute if it is a path from the current folder, which may not be the project.
func fromHere(arg string) string {
	if _, err := os.Stat(arg); err == nil {
		if path, err := filepath.Abs(arg); err == nil {
			return path
		}
	}
	return arg
}

func listExtensions(p inProject) error {
	list := extensions.List(p.setup, p.Markets())
	warn(list.Problems)
	return show(p.cmd, list.Installed, func(all []api.SetupExtension) {
		table("NAME\tSCOPE\tSTATE\tFROM", all, func(e api.SetupExtension) []any {
			return []any{e.Name, e.Scope, pick(e.Missing, "not downloaded", pick(e.Native, "native", "by location settings")), e.Marketplace}
		})
		say("")
		table("MARKETPLACE\tSOURCE", list.Marketplaces, func(m api.Marketplace) []any { return []any{m.Name, m.Source} })
	})
}

func (p inProject) showCatalog(catalog api.MarketCatalog, err error) error {
	if err != nil {
		return err
	}
	return show(p.cmd, catalog, func(api.MarketCatalog) {
		say("%s, read from %s", catalog.Name, catalog.Manifest)
		table("NAME\tVERSION\tDESCRIPTION", catalog.Offers, func(o api.MarketOffer) []any { return []any{o.Name, o.Version, o.Description} })
	})
}
