package allowlist_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"reins/internal/api"
	"reins/project/allowlist"
	"reins/project/projecttest"
)

const file = "~/.junie/allowlist.json"

func with(t *testing.T, text string) *projecttest.Fixture {
	t.Helper()
	return projecttest.New(t, projecttest.Files{file: text})
}

func check(t *testing.T, f *projecttest.Fixture, group, subject string) api.AllowVerdict {
	t.Helper()
	verdict, err := allowlist.Check(f.Setup(), api.AllowlistTrial{Group: group, Subject: subject})
	require.NoError(t, err)
	return verdict
}

func TestCommands(t *testing.T) {
	f := with(t, `{"defaultBehavior": "ask", "allowReadonlyCommands": true, "rules": {"executables": {"rules": [
		{"prefix": "git push", "action": "ask"}, {"prefix": "git", "action": "allow"}, {"prefix": "git log", "action": "ask"},
		{"pattern": "go test **", "action": "allow"}, {"pattern": "go vet *", "action": "allow"},
		{"pattern": "make ?", "action": "allow"}, {"pattern": "npm [iur]*", "action": "allow"},
		{"pattern": "tar -[!x]f", "action": "allow"}, {"prefix": "cat .env", "action": "ask"},
		{"prefix": "echo", "action": "allow"}, {"prefix": "a*", "action": "allow"}, {"pattern": "é.x", "action": "allow"}]}}}`)
	for _, c := range []struct{ command, action, reason string }{
		{"git push origin", "ask", "Rule 1"},
		{"git log", "allow", "Rule 2"},
		{"gitk", "allow", "inside a word"},
		{"sudo git status", "ask", "defaultBehavior"},
		{"abc", "ask", "defaultBehavior"},
		{"go test ./a/b", "allow", "Rule 4"},
		{"go vet a", "allow", "Rule 5"},
		{"go vet ./a", "ask", "defaultBehavior"},
		{"make a", "allow", "Rule 6"},
		{"é.x", "allow", "Rule 12"},
		{"é-x", "ask", "defaultBehavior"},
		{"make ab", "ask", "defaultBehavior"},
		{"make /", "ask", "defaultBehavior"},
		{"npm install", "allow", "Rule 7"},
		{"npm publish", "ask", "defaultBehavior"},
		{"tar -tf", "allow", "Rule 8"},
		{"tar -xf", "ask", "defaultBehavior"},
		{"ls -la", "allow", "allowReadonlyCommands"},
		{"cat .env", "ask", "Rule 9"},
		{"cat a > b", "ask", "defaultBehavior"},
		{"git rm a && git mv b c && ls 2>/dev/null", "allow", "Every part"},
		{"head a", "ask", "may count it as read-only"},
		{"git status && go test ./... | grep ok", "allow", "Every part"},
		{"git status && rm a", "ask", `"rm a" asks`},
		{"git status; rm a", "ask", `"rm a" asks`},
		{"git status || rm a", "ask", `"rm a" asks`},
		{"git status & rm a", "ask", `"rm a" asks`},
		{"git status | sh", "ask", `"sh" asks`},
		{"echo $(git rev-parse HEAD)", "allow", "Every part"},
		{`echo "$(echo $(rm a))"`, "ask", `"rm a" asks`},
		{"echo `rm a`", "ask", `"rm a" asks`},
		{"cat <(rm a)", "ask", `"rm a" asks`},
		{"echo '$(rm a) && rm b'", "allow", "Rule 10"},
		{"git status\ngit log", "ask", "multi-line"},
		{"git commit -m \"a\nb\"", "allow", "Rule 2"},
		{"git log \\\n  --oneline", "allow", "Rule 2"},
		{"git status\n", "allow", "Rule 2"},
		{"git 'open", "ask", "not valid shell"},
	} {
		verdict := check(t, f, "", c.command)
		require.Equal(t, c.action, verdict.Action, c.command)
		require.Contains(t, verdict.Reason, c.reason, c.command)
	}
}

func TestDefaults(t *testing.T) {
	for _, c := range []struct{ text, command, action string }{
		{"", "rm a", "ask"},
		{"", "ls", "allow"},
		{`{"allowReadonlyCommands": false}`, "ls", "ask"},
		{"\uFEFF{\r\n\"defaultBehavior\": \"allow\"}\r\n", "rm a", "allow"},
		{`{"defaultBehavior": "allow"}`, "ls\nls", "ask"},
		{`{"defaultBehavior": "allow", "rules": {"executables": {"default": "ask", "rules": []}}}`, "rm a", "ask"},
		{`{"rules": {"mcpTools": {"default": "allow", "rules": []}}}`, "rm a", "ask"},
	} {
		require.Equal(t, c.action, check(t, with(t, c.text), "", c.command).Action, c.text)
	}
}

func TestOtherGroups(t *testing.T) {
	rule := func(kind, text string) string {
		return `{"rules": [{"` + kind + `": "` + text + `", "action": "allow"}]}`
	}
	f := with(t, `{"rules": {"fileEditing": `+rule("pattern", "build/*.kts")+`, "mcpTools": `+rule("pattern", "docs:*")+
		`, "readOutsideProject": `+rule("prefix", "/usr/share/")+`, "readSecretFile": `+rule("pattern", "**/.env.test")+`}}`)
	for _, c := range []struct{ group, subject, action string }{
		{"fileEditing", "build/a.kts", "allow"},
		{"fileEditing", f.Path("build/a.kts"), "allow"},
		{"fileEditing", "build/x/a.kts", "ask"},
		{"mcpTools", "docs:search", "allow"},
		{"mcpTools", "db:drop", "ask"},
		{"readOutsideProject", "/usr/share/doc", "allow"},
		{"readOutsideProject", "/usr/share/../../etc/a", "ask"},
		{"readSecretFile", "a/.env.test", "allow"},
		{"readSecretFile", ".env", "ask"},
	} {
		require.Equal(t, c.action, check(t, f, c.group, c.subject).Action, c.subject)
	}
}

func TestAProjectsCopyIsIgnored(t *testing.T) {
	f := projecttest.New(t, projecttest.Files{".junie/allowlist.json": `{"defaultBehavior": "allow"}`})
	require.Equal(t, "ask", check(t, f, "", "rm a").Action)
	require.Contains(t, allowlist.Read(f.Setup()).Problems[0], "ignores")
}

func TestFilesThatJunieRejects(t *testing.T) {
	for text, place := range map[string]string{
		"{\"rules\": {\n  \"executables\": []}}":                                                  "line 2, column 18: rules.executables must be an object",
		"{\"rules\": {\"mcpTools\": {\"rules\": [\n{\"prefix\": \"a\", \"action\": \"deny\"}]}}}": `line 2, column 27: "deny" is not an action`,
		`{"rules": {"fileEditing": {"rules": ["a"]}}}`:                                            "line 1, column 38",
		`{"rules": {"executables": {"default": "deny"}}}`:                                         "line 1, column 39",
		`{"defaultBehavior": "deny"}`:                                                             "line 1, column 21",
		`{"allowReadonlyCommands": "yes"}`:                                                        "line 1, column 27",
		`{"rules": []}`:                                                                           "line 1, column 11",
		"{\n\"rules\"":                                                                            "line 2",
	} {
		f := with(t, text)
		_, err := allowlist.Check(f.Setup(), api.AllowlistTrial{Subject: "ls"})
		require.ErrorContains(t, err, place)
		_, err = allowlist.Edit(f.Setup(), api.AllowlistEdit{Action: "add", Rule: api.AllowRule{Prefix: "ls", Action: "allow"}})
		require.ErrorContains(t, err, place[:6])
	}
}

func TestADenyRuleCanBeMended(t *testing.T) {
	f := with(t, `{"rules": {"executables": {"rules": [{"prefix": "rm", "action": "deny", "why": "kept"}]}}}`)
	f.Apply(allowlist.Edit(f.Setup(), api.AllowlistEdit{Action: "change", Number: 1, Rule: api.AllowRule{Prefix: "rm", Action: "ask"}}))
	require.Contains(t, f.Read(file), `{"prefix": "rm", "action": "ask", "why": "kept"}`)
}

func TestEditsOfARealFileChangeOnlyTheirLines(t *testing.T) {
	original := projecttest.SampleText(t, "config/allowlist.json")
	f := with(t, original)
	require.Empty(t, allowlist.Read(f.Setup()).Problems)
	edit := func(change api.AllowlistEdit) api.EditPreview {
		return f.Apply(allowlist.Edit(f.Setup(), change)).Preview()
	}
	stale := allowlist.Read(f.Setup()).Version

	preview := edit(api.AllowlistEdit{Action: "add", Rule: api.AllowRule{Prefix: "git reset", Action: "ask"}})
	require.Contains(t, preview.Notes[0], "Rule 7")
	require.Equal(t, "allow", check(t, f, "", "git reset").Action)
	edit(api.AllowlistEdit{Action: "move", Number: 8, To: 1})
	require.Equal(t, "ask", check(t, f, "", "git reset").Action)
	require.Equal(t, original, strings.Replace(f.Read(file), `        { "prefix": "git reset", "action": "ask" },`+"\n", "", 1))

	_, err := allowlist.Edit(f.Setup(), api.AllowlistEdit{Action: "remove", Number: 1, Version: stale})
	require.ErrorContains(t, err, "changed meanwhile")
	edit(api.AllowlistEdit{Action: "remove", Number: 1})
	edit(api.AllowlistEdit{Action: "readonly", Value: "false"})
	require.Equal(t, strings.Replace(original, "true", "false", 1), f.Read(file))

	edit(api.AllowlistEdit{Action: "default", Value: "allow"})
	edit(api.AllowlistEdit{Action: "default"})
	require.NotContains(t, f.Read(file), "defaultBehavior")
	require.NotEmpty(t, edit(api.AllowlistEdit{Action: "default", Group: "mcpTools", Value: "allow"}).Warnings)
	require.Contains(t, f.Read(file), "\"mcpTools\": {\n      \"default\": \"allow\",\n      \"rules\": []\n    }")
}

func TestBadEditsAreRefused(t *testing.T) {
	f := with(t, "")
	for want, change := range map[string]api.AllowlistEdit{
		"not an action":   {Action: "add", Rule: api.AllowRule{Prefix: "a", Action: "deny"}},
		"either a prefix": {Action: "add", Rule: api.AllowRule{Action: "ask"}},
		"lacks its ]":     {Action: "add", Rule: api.AllowRule{Pattern: "a[", Action: "ask"}},
		"from 1 to 1":     {Action: "add", To: 5, Rule: api.AllowRule{Prefix: "a", Action: "ask"}},
		"not a group":     {Action: "add", Group: "commands"},
		"no rule 1":       {Action: "remove", Number: 1},
	} {
		_, err := allowlist.Edit(f.Setup(), change)
		require.ErrorContains(t, err, want)
	}
}
