package extensions

import (
	"context"
	"path/filepath"
	"slices"

	"reins/agents/junie/config"
	"reins/internal/api"
	"reins/internal/fault"
	"reins/project/edit"
	"reins/project/market"
)

// Edit plans to install, update or remove an extension.
func Edit(ctx context.Context, setup *config.Setup, store market.Store, change api.ExtensionEdit) (*edit.Plan, error) {
	plan := edit.New(setup)
	if change.Action == "install" {
		return plan, install(ctx, setup, store, plan, change)
	}
	found := slices.DeleteFunc(allInstalled(setup), func(e installed) bool {
		return e.Name != change.Name || change.Scope != "" && e.Scope != change.Scope ||
			!slices.Contains([]string{"", e.Source, e.Market}, change.Marketplace)
	})
	switch {
	case len(found) == 0:
		return nil, fault.NotFound("no extension called %q is installed there; list them to see the names", change.Name)
	case len(found) > 1:
		return nil, fault.Conflict("%s is installed more than once; say which, by its scope or marketplace", change.Name)
	}
	e := found[0]
	switch {
	case change.Action == "remove" && e.native():
		return plan, removeNative(setup, plan, e)
	case change.Action == "remove":
		return plan, removeLocated(setup, plan, e)
	case change.Action != "update":
		return nil, fault.Invalid("%q is not an action; use install, update or remove", change.Action)
	case e.Source == "":
		return nil, fault.Conflict("extensions.json does not say where %s is; update it with /extensions in Junie's terminal", e.Market)
	}
	source, err := market.ParseSource(setup, e.Source)
	if err != nil {
		return nil, err
	}
	if e.native() && source.ID != "" && source.ID != e.Market {
		// The cache is shared: a project must not fill one marketplace's place from another.
		return nil, fault.Conflict("extensions.json gives %s as the source of %s, which is another marketplace; correct it", e.Source, e.Market)
	} else if e.native() && source.ID == "" {
		return nil, fault.Conflict("Junie installed %s under a name of its own; update it with /extensions in Junie's terminal", e.Name)
	}
	// The confirming call must see what the preview saw, so only the preview fetches.
	return plan, place(ctx, setup, store, plan, e, source, change.Confirm == "")
}

func install(ctx context.Context, setup *config.Setup, store market.Store, plan *edit.Plan, change api.ExtensionEdit) error {
	scope, err := edit.Scope(setup, change.Scope)
	if err != nil {
		return err
	}
	if slices.ContainsFunc(allInstalled(setup), func(e installed) bool { return e.Name == change.Name && e.Scope == scope }) {
		return fault.Conflict("%s is installed for the %s already; update or remove it", change.Name, scope)
	}
	source, err := offering(ctx, setup, store, change)
	if err != nil {
		return err
	}
	e := installed{config.Installed{Name: change.Name, Market: source.ID, Source: source.Address, Scope: scope}}
	if e.Dir = filepath.Join(setup.Copies(scope), e.Name); e.native() {
		e.Dir = filepath.Join(setup.Cache(), e.Market, e.Name)
	}
	return place(ctx, setup, store, plan, e, source, false)
}

// offering returns the marketplace that was named, or else the added one that has the extension, or else the official one.
func offering(ctx context.Context, setup *config.Setup, store market.Store, change api.ExtensionEdit) (market.Source, error) {
	if change.Marketplace != "" {
		return store.Find(setup, change.Marketplace)
	}
	all, err := store.List(setup)
	if err != nil {
		return market.Source{}, err
	}
	var having []market.Source
	for _, m := range slices.DeleteFunc(all, func(m api.Marketplace) bool { return !m.Added }) {
		source, err := market.ParseSource(setup, m.Source)
		if err != nil {
			continue // a folder that has since been moved offers nothing
		}
		catalog, err := store.Browse(ctx, source, false)
		if err != nil {
			return source, err
		}
		if slices.ContainsFunc(catalog.Offers, func(offer api.MarketOffer) bool { return offer.Name == change.Name }) {
			having = append(having, source)
		}
	}
	switch len(having) {
	case 0:
		return market.ParseSource(setup, market.Official)
	case 1:
		return having[0], nil
	}
	return market.Source{}, fault.Conflict("both %s and %s offer %s; name the marketplace", having[0].Address, having[1].Address, change.Name)
}

// place plans to put the marketplace's present version of an extension where Junie finds it.
func place(ctx context.Context, setup *config.Setup, store market.Store, plan *edit.Plan, e installed, source market.Source, fresh bool) error {
	tree, err := store.Content(ctx, source, e.Name, fresh)
	if err != nil {
		return err
	}
	b, err := open(plan, tree)
	if err != nil {
		return err
	}
	if plan.Brings = b.contents(); plan.Brings.Servers != nil || plan.Brings.Hooks != nil {
		plan.Warn("Junie will start the servers and hooks of %s with your rights, without asking.", e.Name)
	}
	b.servers.RewriteStrings(func(_ []string, _, text string) string { return withRoot(text, e.Dir) })
	if e.native() {
		return placeNative(setup, plan, e, b)
	}
	return placeLocated(setup, plan, e, b)
}
