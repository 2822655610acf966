package opencode

import (
	"cmp"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/sjson"

	"reins/internal/jsondoc"
	"reins/internal/proc"
	"reins/internal/textfile"
)

// configVariable holds configuration that outranks OpenCode's files.
const configVariable = "OPENCODE_CONFIG_CONTENT"

// askingConfig makes OpenCode ask before commands, edits and fetches, which by default it does not, even in Plan.
// The tab's level then answers. What the user's own configuration denies stays denied.
func askingConfig(env proc.Env, dir string) string {
	config := cmp.Or(env.Get(configVariable), "{}")
	own := ownConfigs(env, dir)
	for _, tool := range []string{"bash", "edit", "webfetch"} {
		// The top level is for child agents. Plan and Build have rules of their own, which outrank it.
		for _, place := range []string{"permission", "agent.build.permission", "agent.plan.permission"} {
			rules := rulesFor(own, tool, place)
			if tool == "edit" && strings.Contains(place, planMode) {
				rules = `"deny"`
			}
			if changed, err := sjson.SetRaw(config, place+"."+tool, rules); err == nil { // OpenCode reports bad JSON itself.
				config = changed
			}
		}
	}
	return config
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
	if action.Text() == "deny" {
		return "deny"
	}
	return "ask"
}

// ownConfigs reads the user's and the project's configuration, from the weakest.
func ownConfigs(env proc.Env, dir string) (configs []*jsondoc.Doc) {
	home, _ := os.UserHomeDir()
	user := filepath.Join(cmp.Or(env.Get("XDG_CONFIG_HOME"), filepath.Join(home, ".config")), "opencode")
	var texts [][]byte
	for _, folder := range []string{user, dir, filepath.Join(dir, ".opencode")} {
		for _, name := range []string{"opencode.json", "opencode.jsonc"} {
			text, _ := textfile.Read(filepath.Join(folder, name)) // OpenCode reports a bad file itself.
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
