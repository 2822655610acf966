package market

import (
	"context"
	"encoding/json"
	"os"
	"path"
	"path/filepath"
	"slices"

	"reins/agents/junie/config"
	"reins/internal/api"
	"reins/internal/fault"
	"reins/internal/jsondoc"
	"reins/internal/workspace"
)

// Store keeps the marketplaces that the user added, and a copy of each remote one.
// It is Reins's own, as the format of Junie's registry is not published.
type Store struct {
	Dir string
}

type registry struct {
	Marketplaces []api.Marketplace `json:"marketplaces"`
}

func (s Store) file() string { return filepath.Join(s.Dir, "marketplaces.json") }

func (s Store) added() ([]api.Marketplace, error) {
	var saved registry
	doc, err := jsondoc.Read(s.file())
	if err == nil {
		err = doc.Get().Decode(&saved)
	}
	return saved.Marketplaces, err
}

// replace drops the marketplace at address from the registry, and adds fresh.
func (s Store) replace(address string, fresh ...api.Marketplace) error {
	copies.Lock()
	defer copies.Unlock()
	all, err := s.added()
	if err != nil {
		return err
	}
	all = slices.DeleteFunc(all, func(m api.Marketplace) bool { return m.Source == address })
	data, err := json.MarshalIndent(registry{append(all, fresh...)}, "", "  ")
	if err != nil {
		return err
	}
	if err := os.MkdirAll(s.Dir, 0o700); err != nil {
		return err
	}
	return workspace.WriteFile(s.file(), data, 0o600)
}

// List returns the added marketplaces, the official one, and those that installed extensions name.
func (s Store) List(setup *config.Setup) ([]api.Marketplace, error) {
	all, err := s.added()
	sources := []string{Official}
	for _, extension := range setup.Extensions {
		sources = append(sources, extension.Source)
	}
	for _, source := range sources {
		if source != "" && !slices.ContainsFunc(all, func(m api.Marketplace) bool { return m.Source == source }) {
			all = append(all, api.Marketplace{Source: source, Name: path.Base(source)})
		}
	}
	return all, err
}

// Find returns the source of a listed marketplace by name, or else reads text as a source.
func (s Store) Find(setup *config.Setup, text string) (Source, error) {
	all, err := s.List(setup)
	if err != nil {
		return Source{}, err
	}
	all = slices.DeleteFunc(all, func(m api.Marketplace) bool { return m.Name != text })
	if len(all) > 1 {
		return Source{}, fault.Conflict("both %s and %s are called %s; give the source instead", all[0].Source, all[1].Source, text)
	}
	if len(all) == 1 {
		text = all[0].Source
	}
	return ParseSource(setup, text)
}

// Open fetches what a marketplace offers now, given its name or source.
func (s Store) Open(ctx context.Context, setup *config.Setup, text string) (api.MarketCatalog, error) {
	source, err := s.Find(setup, text)
	if err != nil {
		return api.MarketCatalog{}, err
	}
	return s.Browse(ctx, source, true)
}

// Add fetches a marketplace and remembers it.
func (s Store) Add(ctx context.Context, setup *config.Setup, text string) (api.MarketCatalog, error) {
	catalog, err := s.Open(ctx, setup, text)
	if err != nil {
		return api.MarketCatalog{}, err
	}
	catalog.Added = true
	return catalog, s.replace(catalog.Source, catalog.Marketplace)
}

// Remove forgets an added marketplace, given its name or source. What was installed from it stays.
func (s Store) Remove(text string) error {
	all, err := s.added()
	if err != nil {
		return err
	}
	for _, m := range all {
		if m.Source == text || m.Name == text {
			if err := s.replace(m.Source); err != nil {
				return err
			}
			return os.RemoveAll(s.copyOf(Source{Address: m.Source}))
		}
	}
	return fault.NotFound("no marketplace called %q was added to Reins", text)
}
