package bench

import (
	"encoding/json"
	"fmt"
	"net/http"
	"path/filepath"
	"strings"

	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"reins/internal/api"
)

func scaleRepository(s *scaled) {
	const (
		checkpoint, complete = "A turn with its checkpoints, 5,000 files", "`@` completion, 5,000 files"
		changes, diff        = "Changes, 30 of 5,000 files", "A diff, 300 changed lines"
		preview, rewind      = "Rewind's preview, 30 of 5,000 files", "Rewind, 30 of 5,000 files"
	)
	files, edits := s.count(5000), filepath.Join(s.Root, "edits")
	var before, after strings.Builder
	for line := range strings.Lines(s.writer.Lines(s.count(300))) {
		before.WriteString(line)
		after.WriteString(strings.Replace(line, ":=", "= "+s.writer.Words(1), 1))
	}
	s.Write("large.go", before.String())
	s.Write(filepath.Join(edits, "large.go"), after.String())
	fillRepository(s.b, s.Reins, files)
	for range s.count(30) - 1 {
		s.Write(filepath.Join(edits, fileName(s.writer.IntN(files))), s.writer.Lines(100))
	}
	tab := s.Serve().NewTab("junie", "--level", "full")
	tab.Play("say Started.")

	s.row(checkpoint, "API", func() { tab.Play("say Done.") })
	s.command(checkpoint, "Done.", "tab", "send", tab.ID, "say Done.", "--wait")
	s.get(complete, api.TabPath(tab.ID, "completions")+"?q=file1", "file1.go")

	var message string
	edit := func() { message = tab.Play("run cp -r " + edits + "/. .").Turn }
	s.each(3, edit).row(rewind, "Command", func() { s.run("", "", "tab", "rewind", tab.ID, message, "--yes") })
	require.Equal(s.b, before.String(), s.Read("large.go"))
	edit()
	s.get(preview, api.TabPath(tab.ID, "rewind", message), "large.go")
	list := api.TabPath(tab.ID, "changes") + "?scope=turn"
	s.get(changes, list, "large.go")
	review := gjson.Parse(s.call(http.MethodGet, list, nil, "large.go"))
	s.get(diff, fmt.Sprintf("%s?path=large.go&from=%s&to=%s", api.TabPath(tab.ID, "changes", "diff"), review.Get("from"), review.Get("to")), "hunks")
	s.page("repository", map[string]string{"TAB": tab.ID},
		map[string]string{"changes": changes, "diff": diff, "preview": preview, "complete": complete, "checkpoint": checkpoint})
}

func scaleProject(s *scaled) {
	const skills, servers, rules = "Project: 30 skills", "Project: 10 MCP servers", "Project: 50 allowlist rules"
	for i := range s.count(30) {
		name := fmt.Sprint("skill-", i)
		s.Write(".junie/skills/"+name+"/SKILL.md", fmt.Sprintf("---\nname: %s\ndescription: %s\n---\n%s", name, s.writer.Words(25), s.writer.Markdown(600)))
	}
	definitions := map[string]any{}
	for i := range s.count(10) {
		definitions[fmt.Sprint("server-", i)] = map[string]any{"command": "true", "args": strings.Fields(s.writer.Words(4))}
	}
	var allowed []map[string]string
	for i := range s.count(50) {
		allowed = append(allowed, map[string]string{"prefix": fmt.Sprintf("tool-%d %s", i, s.writer.Words(2)), "action": "allow"})
	}
	for name, content := range map[string]any{
		"mcp/mcp.json":   map[string]any{"mcpServers": definitions},
		"allowlist.json": map[string]any{"rules": map[string]any{"executables": map[string]any{"rules": allowed}}},
	} {
		text, err := json.MarshalIndent(content, "", "  ")
		require.NoError(s.b, err)
		s.Write(filepath.Join(s.JunieHome, name), string(text))
	}
	tab := s.Serve().NewTab("junie")
	for _, topic := range []struct{ feature, route, command, want string }{
		{skills, "library", "skills", "skill-1"}, {servers, "servers", "mcp", "server-1"}, {rules, "allowlist", "allowlist", "tool-1"},
	} {
		s.get(topic.feature, api.TabPath(tab.ID, "project", topic.route), topic.want)
		s.command(topic.feature, topic.want, "project", topic.command, "list")
	}
	s.page("project", map[string]string{"TAB": tab.ID}, map[string]string{"skills": skills, "mcp": servers, "allowlist": rules})
}

func scaleTeam(s *scaled) {
	const check, status = "Checking an edit, 100 claims", "The team, 100 claims"
	const members = 5
	s.Serve().Run("team", "init", "--dir", s.Project, "--tools", "junie")
	for i := range s.count(100) {
		s.run(editPayload(fmt.Sprint("session-", i%members), fileName(i)), "", hookCommand...)
	}
	s.row(check, "Hook", func() { s.run(editPayload("session-1", fileName(0)), "block", hookCommand...) })
	s.get(status, "/api/teams", fileName(1))
	s.command(status, fileName(1), "team", "status")
	s.page("team", map[string]string{}, map[string]string{"status": status})
}
