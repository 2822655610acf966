package market

import (
	"cmp"
	"context"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"reins/agents/junie/config"
	"reins/internal/api"
	"reins/internal/fault"
	"reins/internal/jsondoc"
	"reins/internal/textfile"
	"reins/internal/workspace"
	"reins/project/edit"
)

// The places of a manifest, in the order that they are tried.
const (
	// NativeManifest wins where a marketplace has both formats.
	NativeManifest = ".junie-extension/marketplace.json"
	claudeManifest = ".claude-plugin/marketplace.json"
	// bareManifest is one that was downloaded by itself.
	bareManifest = "marketplace.json"
)

type manifest struct {
	*jsondoc.Doc
	root, file string
}

func (s Store) manifest(ctx context.Context, source Source, fresh bool) (manifest, error) {
	root, err := s.local(ctx, source, fresh)
	if err != nil {
		return manifest{}, err
	}
	files := []string{NativeManifest, claudeManifest}
	if source.kind == manifestURL {
		files = append(files, bareManifest)
	}
	for _, file := range files {
		data, err := textfile.Read(filepath.Join(root, file))
		if err != nil {
			return manifest{}, err
		}
		if data == nil {
			continue
		}
		doc, err := jsondoc.Parse(file+" of "+source.Address, data)
		if err == nil && !doc.Get("extensions").IsArray() && !doc.Get("plugins").IsArray() {
			err = doc.Get().Errorf(`a marketplace needs an "extensions" or a "plugins" list`)
		}
		return manifest{doc, root, file}, err
	}
	return manifest{}, fault.Invalid("%s is not a marketplace: it has neither %s nor %s", source.Address, NativeManifest, claudeManifest)
}

func (m manifest) entries() []jsondoc.Node {
	return slices.DeleteFunc(slices.Concat(m.Get("extensions").Items(), m.Get("plugins").Items()), func(entry jsondoc.Node) bool {
		return entry.Get("name").Text() == ""
	})
}

// Browse returns what a marketplace offers. Unless fresh is set, an earlier download will do.
func (s Store) Browse(ctx context.Context, source Source, fresh bool) (api.MarketCatalog, error) {
	copies.Lock()
	defer copies.Unlock()
	m, err := s.manifest(ctx, source, fresh)
	if err != nil {
		return api.MarketCatalog{}, err
	}
	catalog := api.MarketCatalog{
		Marketplace: api.Marketplace{Source: source.Address, Name: cmp.Or(m.Get("name").Text(), path.Base(source.Address))},
		Manifest:    m.file, Offers: []api.MarketOffer{},
	}
	for _, entry := range m.entries() {
		catalog.Offers = append(catalog.Offers, api.MarketOffer{
			Name: entry.Get("name").Text(), Description: entry.Get("description").Text(), Version: entry.Get("version").Text(),
		})
	}
	return catalog, nil
}

// Content returns the files of one extension.
func (s Store) Content(ctx context.Context, source Source, name string, fresh bool) (edit.Tree, error) {
	if !config.PlainName(name) {
		return nil, fault.Invalid("%q cannot be the name of an extension", name)
	}
	copies.Lock()
	defer copies.Unlock()
	m, err := s.manifest(ctx, source, fresh)
	if err != nil {
		return nil, err
	}
	entries := m.entries()
	i := slices.IndexFunc(entries, func(entry jsondoc.Node) bool { return entry.Get("name").Text() == name })
	if i < 0 {
		return nil, fault.NotFound("%s offers no extension called %q; browse it to see the names", source.Address, name)
	}
	root, dir, err := s.locate(ctx, m, entries[i].Get("source"), fresh)
	if err != nil {
		return nil, err
	}
	if _, inside := workspace.Within(root, filepath.Join(root, dir)); !inside {
		return nil, entries[i].Errorf("the source of %s leads out of its marketplace", name)
	}
	tree, err := edit.ReadTree(root, filepath.Join(root, dir), nil)
	return pickSkills(tree, entries[i].Get("skills").Items()), err
}

// locate follows an entry's source: a folder of the marketplace, or of another repository.
func (s Store) locate(ctx context.Context, m manifest, source jsondoc.Node, fresh bool) (root, dir string, err error) {
	address := cmp.Or(source.Get("repo").Text(), source.Get("url").Text())
	if text := source.Text(); strings.Contains(text, "://") || strings.HasPrefix(text, "git@") {
		address = text
	} else if text != "" {
		if m.file == bareManifest {
			return "", "", source.Errorf("%q is a folder, which cannot be fetched through a manifest's address; add the marketplace by its git URL", text)
		}
		if !strings.HasPrefix(text, ".") {
			text = path.Join(m.Get("metadata", "pluginRoot").Text(), text)
		}
		return m.root, text, nil
	}
	remote, isRemote, err := parseRemote(address)
	if err == nil && (!isRemote || remote.kind != repository) {
		err = source.Errorf("Reins installs from a folder of the marketplace or from a git repository, and this source is neither")
	}
	if err != nil {
		return "", "", err
	}
	remote.ref = cmp.Or(source.Get("sha").Text(), source.Get("ref").Text())
	root, err = s.local(ctx, remote, fresh)
	return root, source.Get("path").Text(), err
}

// pickSkills applies the list by which several of Claude's plugins share one folder.
func pickSkills(tree edit.Tree, listed []jsondoc.Node) edit.Tree {
	picked := edit.Tree{}
	for _, item := range listed {
		dir := path.Clean(item.Text())
		if _, isSkill := tree[dir+"/SKILL.md"]; !isSkill {
			return tree
		}
		for name, blob := range tree {
			if rest, ok := strings.CutPrefix(name, dir+"/"); ok {
				picked[path.Join("skills", path.Base(dir), rest)] = blob
			}
		}
	}
	if len(picked) > 0 {
		maps.DeleteFunc(tree, func(name string, _ edit.Blob) bool { return strings.HasPrefix(name, "skills/") })
		maps.Copy(tree, picked)
	}
	return tree
}
