package files

import (
	"encoding/json"
	"strings"

	"github.com/tidwall/gjson"
)

// maxDepth is how far into a record anything is looked for. No real one is nearly so deep.
const maxDepth = 32

// hasEnvironment looks for the rare letter first, since quotes are everywhere in JSON.
func hasEnvironment(line string) bool {
	return strings.Contains(line, `v":`) && strings.Contains(line, `"env":`)
}

// WithoutEnvironment returns a JSON document less every member, at any depth, that is named like
// an environment. It returns "" for anything that is not JSON.
func WithoutEnvironment(document string) string {
	if !json.Valid([]byte(document)) {
		return ""
	}
	var kept strings.Builder
	copyWithoutEnvironment(&kept, gjson.Parse(document), 0)
	return kept.String()
}

func copyWithoutEnvironment(kept *strings.Builder, value gjson.Result, depth int) {
	if value.Type != gjson.JSON || !strings.Contains(value.Raw, `"env`) && !strings.Contains(value.Raw, `Env`) {
		kept.WriteString(value.Raw)
		return
	}
	if depth == maxDepth { // each level reads all that is below it again
		kept.WriteString("null")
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
			copyWithoutEnvironment(kept, inner, depth+1)
		}
		return true
	})
	kept.WriteByte(brackets[1])
}
