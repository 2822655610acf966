// Package config finds what Junie loads in a folder: its config files, the
// folders they name, MCP servers, hooks and extensions. It only reads.
package config

import (
	"path/filepath"
	"slices"
	"strings"

	"reins/agents/junie/files"
	"reins/internal/jsondoc"
	"reins/internal/proc"
	"reins/internal/workspace"
)

// The scopes that a file can belong to.
const (
	Project   = "project"
	User      = "user"
	Extension = "extension"
	// Extra is a location named by a setting, a flag or a variable.
	Extra = "extra"
)

// Setup is Junie's configuration for one folder, as read at one moment.
type Setup struct {
	// Dir is the project's real path.
	Dir string
	// Home is the Junie home.
	Home string
	Env  proc.Env
	// Configs are the config files that parse, the strongest first.
	Configs []File
	// Extensions are those that Junie's own extensions.json files name.
	Extensions []Installed
	// Problems say which of those files could not be read, and where they are wrong.
	Problems []string

	userHome string
	args     []string
}

// File is a parsed config file.
type File struct {
	*jsondoc.Doc
	Scope string
}

// Load reads the set-up of the real folder dir, for a Junie started with env and args.
func Load(dir string, env proc.Env, args []string) *Setup {
	s := &Setup{Dir: dir, Home: realPath(files.Home(env)), Env: env, args: args}
	s.userHome = realPath(files.Home(env.Without("JUNIE_HOME")) + "/..")
	for _, path := range s.options("config-location", "JUNIE_CONFIG_LOCATION") {
		s.addConfig(s.Expand(dir, path), Extra)
	}
	if s.option("config-default-locations", "JUNIE_CONFIG_DEFAULT_LOCATIONS") != "false" {
		for _, scope := range s.Scopes() {
			s.addConfig(s.ConfigPath(scope), scope)
		}
	}
	s.readExtensions()
	return s
}

func realPath(path string) string {
	path = filepath.Clean(path)
	if resolved, err := workspace.Resolve(path); err == nil {
		return resolved
	}
	return path
}

func (s *Setup) addConfig(path, scope string) {
	if doc, err := jsondoc.Read(path); err != nil {
		s.Problems = append(s.Problems, err.Error())
	} else {
		s.Configs = append(s.Configs, File{doc, scope})
	}
}

// Scopes lists Project and User. In the user's home folder they are one, which is User.
func (s *Setup) Scopes() []string {
	if realPath(s.Base(Project)) == s.Home {
		return []string{User}
	}
	return []string{Project, User}
}

// Base returns the folder that holds the files of Project or User.
func (s *Setup) Base(scope string) string {
	if scope == User {
		return s.Home
	}
	return filepath.Join(s.Dir, ".junie")
}

// ConfigPath returns the config.json of Project or User.
func (s *Setup) ConfigPath(scope string) string { return filepath.Join(s.Base(scope), "config.json") }

// Expand makes path absolute, starting from base or, after ~, from the user's home folder.
func (s *Setup) Expand(base, path string) string {
	if rest, ok := strings.CutPrefix(filepath.ToSlash(path), "~/"); ok {
		return filepath.Join(s.userHome, rest)
	}
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(base, path)
}

// Label shortens path for people: relative inside the project, with ~ inside the home folder.
func (s *Setup) Label(path string) string {
	if relative, ok := workspace.Within(s.Dir, path); ok {
		return relative
	}
	if relative, ok := workspace.Within(s.userHome, path); ok {
		return "~/" + relative
	}
	return path
}

// options returns the values of a repeatable flag, or else of its variable.
func (s *Setup) options(flag, variable string) []string {
	var values []string
	for i, arg := range s.args {
		if value, ok := strings.CutPrefix(arg, "--"+flag+"="); ok {
			values = append(values, value)
		} else if arg == "--"+flag && i+1 < len(s.args) {
			values = append(values, s.args[i+1])
		}
	}
	if values == nil && variable != "" {
		return slices.DeleteFunc(filepath.SplitList(s.Env.Get(variable)), func(v string) bool { return v == "" })
	}
	return values
}

func (s *Setup) option(flag, variable string) string {
	if values := s.options(flag, variable); len(values) > 0 {
		return values[len(values)-1]
	}
	return ""
}

// NamedGuidelines returns the guidelines file that a flag or a setting names, if any.
func (s *Setup) NamedGuidelines() (Root, bool) {
	if name := s.option("guidelines-filename", "JUNIE_GUIDELINES_FILENAME"); name != "" {
		return Root{Path: s.Expand(s.Base(Project), name), Scope: Extra, Origin: "--guidelines-filename"}, true
	}
	for _, file := range s.Configs {
		if path := file.Get("guidelines-location").Text(); path != "" {
			return s.named(file, "guidelines-location", path), true
		}
	}
	return Root{}, false
}
