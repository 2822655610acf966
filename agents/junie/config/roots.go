package config

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"reins/internal/fault"
	"reins/internal/textfile"
	"reins/internal/workspace"
)

// Kind is a sort of thing that Junie looks for in several folders, spelled as in its settings.
type Kind string

// The kinds.
const (
	MCP     Kind = "mcp"
	Skill   Kind = "skill"
	Agent   Kind = "agent"
	Command Kind = "command"
)

// Folder is the usual name of the kind's folder.
func (k Kind) Folder() string {
	if k == MCP {
		return "mcp"
	}
	return string(k) + "s"
}

// Setting is the key of config.json that lists more folders of the kind.
func (k Kind) Setting() string { return string(k) + "-locations" }

// Root is a place that Junie reads from.
type Root struct {
	Path  string
	Scope string
	// Origin names the extension, setting or flag that brings the place in.
	Origin string
	// Off says why Junie does not read the place, if it does not.
	Off string
	// Shared is set where the project's files or an extension decide what is there, not the user.
	Shared bool
}

// Roots lists the folders of a kind: the project's, the user's, extra ones, then extensions'.
func (s *Setup) Roots(kind Kind) []Root {
	roots := s.defaultRoots(kind)
	variable := map[Kind]string{MCP: "JUNIE_MCP_LOCATIONS"}[kind]
	for _, path := range s.options(string(kind)+"-location", variable) {
		root := Root{Path: s.Expand(s.Dir, path), Scope: Extra, Origin: "--" + string(kind) + "-location"}
		_, root.Shared = workspace.Within(s.Dir, root.Path)
		roots = append(roots, root)
	}
	for _, file := range s.Configs {
		for _, item := range file.Get(kind.Setting()).Items() {
			if item.Text() != "" {
				roots = append(roots, s.named(file, kind.Setting(), item.Text()))
			}
		}
	}
	for _, extension := range s.Extensions {
		roots = append(roots, extension.Root(kind.Folder()))
	}
	seen := map[string]bool{}
	return slices.DeleteFunc(roots, func(root Root) bool {
		key := realPath(root.Path)
		repeated := seen[key]
		seen[key] = repeated || root.Off == ""
		return repeated
	})
}

func (s *Setup) defaultRoots(kind Kind) []Root {
	var roots []Root
	off := s.defaultsOff(kind)
	for _, scope := range s.Scopes() {
		top := s.Dir
		if scope == User {
			top = s.userHome
		}
		paths := []string{filepath.Join(s.Base(scope), kind.Folder())}
		switch kind {
		case Skill:
			paths = append(paths, filepath.Join(top, ".agents", "skills"))
			if scope == User {
				paths = append(paths, filepath.Join(s.Home, "agent-skills"))
			}
		case Agent:
			paths = append(paths, filepath.Join(top, ".agents"))
		case MCP, Command:
		}
		for _, path := range paths {
			roots = append(roots, Root{Path: path, Scope: scope, Off: off, Shared: scope == Project})
		}
	}
	return roots
}

// defaultsOff says what switches a kind's default folders off. Junie has spelled
// the switch both ways.
func (s *Setup) defaultsOff(kind Kind) string {
	names := []string{string(kind) + "-default-locations", string(kind) + "-default-location"}
	for _, name := range names {
		switch s.option(name, map[Kind]string{MCP: "JUNIE_MCP_DEFAULT_LOCATIONS"}[kind]) {
		case "true":
			return ""
		case "false":
			return "--" + name + " is false."
		}
	}
	for _, file := range s.Configs {
		for _, name := range names {
			if on, set := file.Get(name).Bool(); on {
				return ""
			} else if set {
				return name + " is false in " + s.Label(file.Path) + "."
			}
		}
	}
	return ""
}

// named is the place that a config file's setting points to.
func (s *Setup) named(file File, key, path string) Root {
	root := Root{
		Path:   s.Expand(filepath.Dir(file.Path), path),
		Scope:  Extra,
		Origin: key + " in " + s.Label(file.Path),
		Shared: file.Scope == Project,
	}
	if relative, ok := workspace.Within(s.Copies(file.Scope), root.Path); ok && relative != "." {
		root.Scope, root.Shared = Extension, true
		root.Origin, _, _ = strings.Cut(relative, "/")
	}
	return root
}

// ReadText reads Markdown at path, which is in or at root. It returns nil if there is
// no such file. A cloned project must not get a private key shown or copied by calling
// it a guideline, so what is Shared leads out of the project only to Markdown.
func (s *Setup) ReadText(root Root, path string) ([]byte, error) {
	target := realPath(path)
	if _, inside := workspace.Within(s.Dir, target); root.Shared && !inside && !strings.EqualFold(filepath.Ext(target), ".md") {
		if _, err := os.Stat(target); err == nil {
			return nil, fault.Forbidden("%s leads out of the project to %s, which is not Markdown; Reins does not open it", s.Label(path), target)
		}
	}
	if err := s.CheckTarget(target); err != nil {
		return nil, err
	}
	return textfile.Read(path)
}

// CheckTarget refuses a real path that no link or setting may lead to: Junie's
// login, and git's own files, which hold tokens and name programs to run.
func (s *Setup) CheckTarget(target string) error {
	if relative, _ := workspace.Within(s.Dir, target); slices.Contains(strings.Split(strings.ToLower(relative), "/"), ".git") {
		return fault.Forbidden("%s is one of git's own files; Reins does not open it", target)
	}
	if name := filepath.Base(target); name == "secure_credentials.json" || name == "authentication-key" ||
		filepath.Base(filepath.Dir(target)) == "dpapi_credentials" {
		return fault.Forbidden("%s holds Junie's credentials; Reins does not open it", target)
	}
	return nil
}

// List returns the paths in dir whose names end in suffix, by name. A folder that cannot be read has none.
func List(dir, suffix string) []string {
	entries, _ := os.ReadDir(dir)
	var paths []string
	for _, entry := range entries {
		if strings.HasSuffix(entry.Name(), suffix) {
			paths = append(paths, filepath.Join(dir, entry.Name()))
		}
	}
	return paths
}
