// Package ide reads the task chains that Junie's IDE plugin keeps in JetBrains' caches.
package ide

import (
	"cmp"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"unicode/utf16"

	"reins/internal/proc"
)

// Chain is one conversation in the IDE.
type Chain struct {
	// ID is its UUID.
	ID string
	// Store is the .matterhorn folder that holds it.
	Store     string
	UpdatedAt int64
	// Stamp changes whenever one of its tasks does.
	Stamp string

	// events are its files in the events folder, which all the store's chains share.
	events []string
}

// CacheRoot returns the folder in which JetBrains IDEs keep their caches.
func CacheRoot(env proc.Env) string {
	switch runtime.GOOS {
	case "windows":
		return filepath.Join(env.Get("LOCALAPPDATA"), "JetBrains")
	case "darwin":
		return filepath.Join(env.Get("HOME"), "Library", "Caches", "JetBrains")
	}
	return filepath.Join(cmp.Or(env.Get("XDG_CACHE_HOME"), filepath.Join(env.Get("HOME"), ".cache")), "JetBrains")
}

// Stores returns the .matterhorn folders of a root, which is one itself or any folder on the way to one.
func Stores(root string) []string {
	if filepath.Base(root) == ".matterhorn" {
		return []string{root}
	}
	var stores []string
	for _, way := range []string{"", "*/", "*/matterhorn/", "projects/*/matterhorn/", "*/projects/*/matterhorn/"} {
		stores = append(stores, glob(root, way+".matterhorn")...)
	}
	return stores
}

// glob matches below a folder whose own name may hold characters that a pattern would misread.
func glob(dir, pattern string) []string {
	matches, _ := fs.Glob(os.DirFS(dir), pattern) // our patterns are well formed
	for i, match := range matches {
		matches[i] = filepath.Join(dir, match)
	}
	return matches
}

// Chains lists a store's chains. Tasks run from the IDE's AI chat have only an events file, and count as chains too.
func Chains(store string) []Chain {
	var chains []Chain
	sizes, position := map[string]int64{}, map[string]int{}
	note := func(id, path string) {
		info, err := os.Stat(path)
		if err != nil {
			return
		}
		if _, known := position[id]; !known {
			position[id], chains = len(chains), append(chains, Chain{ID: id, Store: store})
		}
		chain := &chains[position[id]]
		sizes[id] += info.Size()
		chain.UpdatedAt = max(chain.UpdatedAt, info.ModTime().UnixMilli())
		chain.Stamp = fmt.Sprint(sizes[id], chain.UpdatedAt)
	}
	for _, path := range glob(store, "issues/chain-*.json") {
		id := strings.TrimSuffix(strings.TrimPrefix(filepath.Base(path), "chain-"), ".json")
		note(id, path)
		tasks := strings.TrimSuffix(path, ".json")
		for _, task := range slices.Concat(glob(tasks, "task-*.json"), glob(tasks, "task-*/steps")) {
			note(id, task)
		}
	}
	for _, path := range glob(store, "events/*-events.jsonl") {
		id, _, _ := strings.Cut(strings.TrimSuffix(filepath.Base(path), "-events.jsonl"), " ")
		note(id, path)
		if at, known := position[id]; known {
			chains[at].events = append(chains[at].events, path)
		}
	}
	return chains
}

// TaskFolder returns the folder that holds the chain's tasks.
func (c Chain) TaskFolder() string { return filepath.Join(c.Store, "issues", "chain-"+c.ID) }

// Project returns the chain's project folder. The cache records only its name and a hash of its path,
// so that is one of the known folders if the hash fits, and otherwise just the name.
func (c Chain) Project(known []string) string {
	parent := filepath.Dir(c.Store)
	if filepath.Base(parent) != "matterhorn" {
		return parent
	}
	cache := filepath.Base(filepath.Dir(parent))
	for _, dir := range known {
		if filepath.Ext(cache) == fmt.Sprintf(".%x", javaHash(filepath.ToSlash(dir))) {
			return dir
		}
	}
	return strings.TrimSuffix(cache, filepath.Ext(cache))
}

func javaHash(text string) (hash uint32) {
	for _, unit := range utf16.Encode([]rune(text)) {
		hash = 31*hash + uint32(unit)
	}
	return hash
}

// Folders returns the folders below a root in which a new project, chain or task shows, existing or not.
func Folders(root string) []string {
	folders := append(glob(root, "*/projects"), root)
	for _, project := range glob(root, "*/projects/*/matterhorn") {
		folders = append(folders, filepath.Join(project, ".matterhorn"))
	}
	for _, store := range Stores(root) {
		folders = append(folders, filepath.Join(store, "issues"), filepath.Join(store, "events"))
	}
	return folders
}
