package opencode

import (
	"cmp"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"

	"reins/agents"
	"reins/internal/jsondoc"
	"reins/internal/proc"
	"reins/internal/textfile"
)

// configVariable holds configuration that outranks OpenCode's files.
const configVariable = "OPENCODE_CONFIG_CONTENT"

// serverTools matches every MCP tool, wherever its server was defined: OpenCode names them <server>_<tool>.
const serverTools = "*_*"

// askingConfig makes OpenCode ask before commands, edits, fetches and MCP tools, which by default it does not, even in Plan.
// The tab's level then answers. What the user's own configuration denies stays denied.
func askingConfig(env proc.Env, dir string) string {
	config := cmp.Or(env.Get(configVariable), "{}")
	own := ownConfigs(env, dir)
	// The top level is for child agents. Plan and Build have rules of their own, which outrank it.
	for _, place := range []string{"permission", "agent.build.permission", "agent.plan.permission"} {
		rules := serverRules(own, place)
		for _, tool := range []string{"bash", "edit", "webfetch"} {
			action := rulesFor(own, tool, place)
			if tool == "edit" && strings.Contains(place, planMode) {
				action = `"deny"`
			}
			rules = append(rules, rule{tool, action})
		}
		for _, rule := range rules {
			// Set anew, it goes to the end, and the last match wins.
			path := place + "." + gjson.Escape(rule.tool)
			rest, _ := sjson.Delete(config, path)
			if changed, err := sjson.SetRaw(rest, path, rule.action); err == nil { // OpenCode reports bad JSON itself.
				config = changed
			}
		}
	}
	return config
}

// rule gives the tools that match a pattern an action, as JSON.
type rule struct{ tool, action string }

// serverRules asks for serverTools, and then repeats the rules that this would override.
func serverRules(configs []*jsondoc.Doc, place string) []rule {
	rules := []rule{{serverTools, `"ask"`}, {"plan_*", `"deny"`}} // OpenCode's own ways into and out of Plan
	repeat := func(tool, action string) {
		if tool == "*" {
			tool = serverTools
		}
		// Under its own name, a rule would keep its earlier place when OpenCode merges the files.
		if strings.ContainsAny(tool, "_*") {
			rules = append(rules, rule{tool + "*", action})
		}
	}
	for _, path := range slices.Compact([]string{"tools", "permission", place}) {
		for _, config := range configs {
			own := config.Get(strings.Split(path, ".")...)
			if own.IsString() {
				repeat("*", `"`+narrowed(own)+`"`)
			}
			for tool, action := range own.Members() {
				switch {
				case tool == "external_directory": // It only adds to the other rules, so what it allows can stay.
					repeat(tool, patternsOf(action))
				case action.IsObject():
					repeat(tool, `"`+narrowed(action.Get("*"))+`"`)
				default:
					repeat(tool, `"`+narrowed(action)+`"`)
				}
			}
		}
	}
	return rules
}

// patternsOf returns an action, or patterns with their actions, as plain JSON.
func patternsOf(rules jsondoc.Node) string {
	if rules.IsString() {
		return string(rules.Raw())
	}
	patterns := "{}"
	for pattern, action := range rules.Members() {
		patterns, _ = sjson.Set(patterns, gjson.Escape(pattern), action.Text()) // it fails only for an empty pattern
	}
	return cmp.Or(patterns, `"ask"`)
}

// rulesFor returns "ask", or the user's patterns in their order (the last match wins) with allow turned into ask.
func rulesFor(configs []*jsondoc.Doc, tool, place string) string {
	whole, patterns := "ask", ""
	for _, path := range slices.Compact([]string{"permission", "permission.*", "permission." + tool, place + "." + tool}) {
		for _, config := range configs {
			rules := config.Get(strings.Split(path, ".")...)
			if path == "permission" && !rules.IsString() {
				continue // Its members are tools, not patterns.
			}
			if rules.IsString() {
				whole, patterns = narrowed(rules), ""
			}
			for pattern, action := range rules.Members() {
				if quoted, _ := json.Marshal(pattern); pattern == "*" {
					whole = narrowed(action)
				} else {
					patterns += "," + string(quoted) + `:"` + narrowed(action) + `"`
				}
			}
		}
	}
	if patterns == "" {
		return `"` + whole + `"`
	}
	return `{"*":"` + whole + `"` + patterns + "}"
}

func narrowed(action jsondoc.Node) string {
	if action.Text() == "deny" || string(action.Raw()) == "false" {
		return "deny"
	}
	return "ask"
}

// ownConfigs reads the user's and the project's configuration, from the weakest.
func ownConfigs(env proc.Env, dir string) (configs []*jsondoc.Doc) {
	home, _ := os.UserHomeDir()
	user := filepath.Join(cmp.Or(env.Get("XDG_CONFIG_HOME"), filepath.Join(home, ".config")), "opencode")
	paths := []string{filepath.Join(user, "config.json")}
	in := func(folders ...string) {
		for _, folder := range folders {
			paths = append(paths, filepath.Join(folder, "opencode.json"), filepath.Join(folder, "opencode.jsonc"))
		}
	}
	in(user)
	paths = append(paths, env.Get("OPENCODE_CONFIG"))
	project := agents.ProjectFolders(dir)
	for _, folder := range slices.Backward(project) {
		in(folder)
	}
	for _, folder := range append(project, home) {
		in(filepath.Join(folder, ".opencode"))
	}
	in(cmp.Or(env.Get("OPENCODE_CONFIG_DIR"), user))
	var texts [][]byte
	for i, path := range paths {
		if slices.Index(paths, path) == i {
			text, _ := textfile.Read(path) // OpenCode reports a bad file itself.
			texts = append(texts, text)
		}
	}
	for _, text := range append(texts, []byte(env.Get(configVariable))) {
		if config, err := jsondoc.Parse("opencode.json", append(text, '\n')); err == nil {
			configs = append(configs, config)
		}
	}
	return configs
}
