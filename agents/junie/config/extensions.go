package config

import (
	"cmp"
	"path/filepath"
	"strings"

	"reins/internal/jsondoc"
)

// Installed is an extension that one of Junie's extensions.json files names.
type Installed struct {
	Name string
	// Market is Junie's id of the marketplace.
	Market string
	// Source is the marketplace's address or folder, if the file gives it.
	Source string
	Scope  string
	// Dir is its place in the cache that all projects share. Junie may not have filled it yet.
	Dir string
}

// Root returns the place of one part of the extension.
func (e Installed) Root(part string) Root {
	return Root{Path: filepath.Join(e.Dir, part), Scope: Extension, Origin: e.Name, Shared: true}
}

// Cache returns the folder of Junie's extension cache.
func (s *Setup) Cache() string {
	if path := s.option("extensions-default-location", "JUNIE_EXTENSIONS_DEFAULT_LOCATION"); path != "" {
		return s.Expand(s.Dir, path)
	}
	return filepath.Join(s.Home, "extensions")
}

// ExtensionsPath returns the extensions.json of Project or User.
func (s *Setup) ExtensionsPath(scope string) string {
	if scope == User {
		return filepath.Join(s.Cache(), "extensions.json")
	}
	return filepath.Join(s.Base(Project), "extensions.json")
}

// Copies returns the folder in which Reins keeps the extensions of Project or
// User that Junie loads through its location settings.
func (s *Setup) Copies(scope string) string { return filepath.Join(s.Base(scope), "reins-extensions") }

// PlainName reports whether name can be one step of a path on every system.
func PlainName(name string) bool {
	return filepath.IsLocal(name) && !strings.ContainsAny(name, "/\\:*?\"<>|\x00\r\n") && !strings.HasPrefix(name, ".")
}

func (s *Setup) readExtensions() {
	for _, scope := range []string{Project, User} {
		doc, err := jsondoc.Read(s.ExtensionsPath(scope))
		if err != nil {
			s.Problems = append(s.Problems, err.Error())
			continue
		}
		for market, entry := range doc.Get().Members() {
			source := cmp.Or(entry.Get("source", "url").Text(), entry.Get("source", "path").Text(), entry.Get("url").Text())
			for _, item := range entry.Get("extensions").Items() {
				name := item.Text()
				if !PlainName(market) || !PlainName(name) {
					s.Problems = append(s.Problems, item.Errorf("a marketplace or an extension needs a plain name, not a path").Error())
					continue
				}
				s.Extensions = append(s.Extensions, Installed{name, market, source, scope, filepath.Join(s.Cache(), market, name)})
			}
		}
	}
}
