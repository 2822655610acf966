package agents

import (
	"bytes"
	"encoding/json"
	"os"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"reins/internal/textfile"
)

// Definitions names the skills, commands or child agents that a project keeps in folders, as Markdown.
// Their front matter can bring hooks and MCP servers, or lift approvals, under these keys.
func Definitions(folders []string, keys ...string) (files []ProjectFile) {
	for _, folder := range folders {
		globs := []string{"/*.md", "/*/*.md", "/*/*/*.md"} // a subfolder is a namespace
		if strings.HasSuffix(folder, "/skills") {
			globs = []string{"/*/SKILL.md"}
		}
		for _, glob := range globs {
			files = append(files, ProjectFile{Glob: folder + glob, Keys: keys})
		}
	}
	return files
}

// readDefinition takes prose that is not UTF-8, as the agents do, so that one stray byte does not keep a tab from opening.
func readDefinition(path string) ([]byte, error) {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || info.Size() > textfile.MaxSize {
		return textfile.Read(path) // which says why not
	}
	data, err := os.ReadFile(path)
	return bytes.ToValidUTF8(data, []byte("\uFFFD")), err
}

func frontMatterLoads(file string, data []byte, keys []string) []Load {
	front, found := strings.CutPrefix(strings.TrimSpace(textfile.Clean(data)), "---")
	if !found {
		return nil
	}
	front, _, _ = strings.Cut(front, "\n---")
	members := map[string]any{}
	var encoded []byte
	err := yaml.Unmarshal([]byte(front), &members)
	if err == nil {
		encoded, err = json.Marshal(members)
	}
	if err == nil {
		return loadsIn(file, encoded, keys)
	}
	// Agents mend front matter that is not quite YAML.
	if slices.ContainsFunc(keys, func(key string) bool { return strings.Contains(front, key) }) {
		return []Load{newLoad(file, "front matter", strings.TrimSpace(front), front)}
	}
	return nil
}
