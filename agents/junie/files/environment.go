package files

import (
	"strings"

	"github.com/tidwall/gjson"
)

// hasEnvironment looks for the rare letter first, since quotes are everywhere in JSON.
func hasEnvironment(line string) bool {
	return strings.Contains(line, `v":`) && strings.Contains(line, `"env":`)
}

// WithoutEnvironment returns a JSON document less every member, at any depth, that is named like
// an environment. It returns "" for anything that is not JSON.
func WithoutEnvironment(document string) string {
	if !gjson.Valid(document) {
		return ""
	}
	var kept strings.Builder
	copyWithoutEnvironment(&kept, gjson.Parse(document))
	return kept.String()
}

func copyWithoutEnvironment(kept *strings.Builder, value gjson.Result) {
	if value.Type != gjson.JSON || !strings.Contains(value.Raw, `"env`) && !strings.Contains(value.Raw, `Env`) {
		kept.WriteString(value.Raw)
		return
	}
	brackets, separator := "[]", ""
	if value.IsObject() {
		brackets = "{}"
	}
	kept.WriteByte(brackets[0])
	value.ForEach(func(key, inner gjson.Result) bool {
		if !strings.HasPrefix(key.Str, "env") && !strings.Contains(key.Str, "Env") {
			kept.WriteString(separator)
			if separator = ","; value.IsObject() {
				kept.WriteString(key.Raw + ":")
			}
			copyWithoutEnvironment(kept, inner)
		}
		return true
	})
	kept.WriteByte(brackets[1])
}
