package files

import (
	"encoding/json"
	"errors"
	"io"
	"strings"

	"github.com/tidwall/gjson"
	"github.com/valyala/fastjson"

	"reins/internal/textfile"
)

// parsers are for logs, whose lines hold whole files and outputs. This library passes over such a string
// once and in bulk, where gjson would go through it again, byte by byte, for each field after it.
var parsers fastjson.ParserPool

// record is one line of a log. Its fields last only until its parser reads another line.
type record struct {
	line string
	kind string
	// body is top, except in an agent's event, whose fields are inside a SessionA2uxEvent.
	top, body *fastjson.Value
}

const (
	statusKind = "AgentCurrentStatusUpdatedEvent"
	// Half of all lines start so. A short one is not worth parsing.
	statusStart    = `{"kind":"SessionA2uxEvent","event":{"state":"IN_PROGRESS","agentEvent":{"kind":"` + statusKind + `"`
	maxStatusBytes = 400
	// maxValues bounds memory: the parser takes hundreds of bytes for each. A real line has a few dozen.
	maxValues = 100_000
)

// parseRecord returns a record with no kind for a line that is not one.
func parseRecord(parser *fastjson.Parser, line string) record {
	if strings.HasPrefix(line, statusStart) && len(line) < maxStatusBytes && strings.HasSuffix(line, "}") {
		return record{line: line, kind: statusKind}
	}
	if crowded(line) {
		return record{}
	}
	top, err := parser.Parse(line)
	if err != nil {
		return record{}
	}
	body := top
	if string(top.GetStringBytes("kind")) == "SessionA2uxEvent" {
		body = top.Get("event", "agentEvent")
	}
	return record{line: line, kind: textOf(body, "kind"), top: top, body: body}
}

// crowded reports whether a line has too many values to parse. Marks inside strings are told apart only if it matters.
func crowded(line string) bool {
	if len(line) < maxValues || strings.Count(line, ",")+strings.Count(line, "[")+strings.Count(line, "{") < maxValues {
		return false
	}
	tokens := json.NewDecoder(strings.NewReader(line))
	for range maxValues {
		if _, err := tokens.Token(); err != nil {
			return !errors.Is(err, io.EOF)
		}
	}
	return true
}

func (e record) time() int64 { return e.top.GetInt64("timestampMs") }

func trimLine(line string) string { return strings.TrimSpace(strings.TrimPrefix(line, textfile.BOM)) }

// textOf returns a copy of the first of the fields that is a string with something in it. A dot leads into an object.
func textOf(value *fastjson.Value, paths ...string) string {
	for _, path := range paths {
		field := value
		for key := range strings.SplitSeq(path, ".") {
			field = field.Get(key)
		}
		if text := field.GetStringBytes(); len(text) > 0 {
			return string(text)
		}
	}
	return ""
}

// portable converts a part of a record for code that reads Junie's other files too. None of its strings
// may have been read yet: the library would then write them as Go does, not as JSON.
func portable(value *fastjson.Value) gjson.Result {
	if value == nil {
		return gjson.Result{}
	}
	return gjson.Parse(value.String())
}
