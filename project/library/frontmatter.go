package library

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"go.yaml.in/yaml/v3"

	"reins/agents/junie/config"
	"reins/internal/api"
)

// validName is Junie's rule for an agent's name. Reins holds all that it creates to it.
var validName = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[a-z][a-z0-9_-]*$`) })

const nameRule = "must start with a small letter, and go on with small letters, digits, - and _"

type frontMatter struct {
	Name        string `yaml:"name,omitempty"`
	Description string `yaml:"description,omitempty"`
}

// Parse fills in the name and description of entry from its clean text. An error says why Junie would not load it.
func Parse(entry *api.LibraryEntry, text string) error {
	front, body, err := split(text)
	if err != nil {
		return err
	}
	entry.Description = strings.TrimSpace(front.Description)
	switch config.Kind(entry.Kind) {
	case config.Skill:
		if front.Name == "" {
			return errors.New(`the front matter needs a "name"`)
		}
		entry.Name, entry.Description = front.Name, cmp.Or(entry.Description, firstParagraph(body))
		if entry.Description == "" {
			return errors.New(`a skill needs a "description" or a paragraph of text`)
		}
	case config.Agent:
		entry.Name = cmp.Or(front.Name, entry.Name)
		if entry.Description == "" {
			return errors.New(`the front matter needs a "description"`)
		}
		if !validName().MatchString(entry.Name) {
			return fmt.Errorf("the name %q %s", entry.Name, nameRule)
		}
	case config.Command, config.MCP:
	}
	return nil
}

func split(text string) (front frontMatter, body string, err error) {
	lines := strings.Split(text, "\n")
	if strings.TrimSpace(lines[0]) != "---" {
		return front, text, nil
	}
	for i := 1; i < len(lines); i++ {
		if strings.TrimRight(lines[i], " \t") != "---" {
			continue
		}
		// The opening line stays, so that YAML's line numbers are the file's.
		if err := yaml.Unmarshal([]byte(strings.Join(lines[:i], "\n")), &front); err != nil {
			cause := strings.TrimPrefix(strings.TrimPrefix(err.Error(), "yaml: "), "unmarshal errors:")
			if at := slices.IndexFunc(lines[:i], func(line string) bool { return strings.Contains(line, ":\u00a0") }); at >= 0 {
				cause = fmt.Sprintf("line %d has a no-break space after its colon; type a plain one", at+1)
			}
			return front, "", fmt.Errorf("the front matter is not valid YAML, %s", strings.TrimSpace(cause))
		}
		return front, strings.Join(lines[i+1:], "\n"), nil
	}
	return front, "", errors.New("the front matter that opens on line 1 has no closing ---")
}

func firstParagraph(body string) string {
	var paragraph []string
	for line := range strings.Lines(body) {
		if line = strings.TrimSpace(line); line != "" && !strings.HasPrefix(line, "#") {
			paragraph = append(paragraph, line)
		} else if paragraph != nil {
			break
		}
	}
	return strings.Join(paragraph, " ")
}
