package files

import (
	"encoding/json"
	"os"
	"path/filepath"

	"github.com/tidwall/gjson"

	"reins/internal/fault"
)

// maxStateBytes bounds memory: the saved state is one JSON string inside another, so it cannot be streamed.
const maxStateBytes = 24 << 20

// Call is a tool call as the saved state has it.
type Call struct {
	// IDs are those that the call's step may go by.
	IDs       []string `json:"ids"`
	Name      string   `json:"name"`
	Arguments string   `json:"arguments"`
	Images    []File   `json:"images,omitempty"`
}

// StatePath returns the path of a session's saved state.
func (s Session) StatePath() string { return filepath.Join(s.Folder(), "state.json") }

// SavedCalls returns the tool calls that a session's saved state still has, and nothing else of
// it: the state also holds the environment, in places that are not documented.
func (r *Reader) SavedCalls(session Session) ([]Call, error) {
	info, err := os.Stat(session.StatePath())
	if err != nil || !info.Mode().IsRegular() {
		return nil, nil // most sessions have none
	}
	if info.Size() > maxStateBytes {
		return nil, fault.Invalid("state.json is over %d MiB, so its tool arguments are left out", maxStateBytes>>20)
	}
	data, err := os.ReadFile(session.StatePath())
	if err != nil {
		return nil, err
	}
	parser := parsers.Get()
	defer parsers.Put(parser)
	blob := parseRecord(parser, trimLine(string(data))).top.GetStringBytes("event", "agentEvent", "blob")
	if !json.Valid(blob) {
		return nil, fault.Invalid("state.json is damaged or in an unknown format, so its tool arguments are left out")
	}
	return r.callsIn(gjson.ParseBytes(blob), 0, nil), nil
}

// callsIn looks at every depth, since only the layout for child agents is known.
func (r *Reader) callsIn(value gjson.Result, depth int, calls []Call) []Call {
	if value.Type != gjson.JSON || depth > maxDepth {
		return calls
	}
	id := value.Get("request.toolCallId")
	if !id.IsObject() {
		value.ForEach(func(_, inner gjson.Result) bool {
			calls = r.callsIn(inner, depth+1, calls)
			return true
		})
		return calls
	}
	call := Call{IDs: []string{id.Get("id").Str, id.Get("callId").Str}, Name: r.hide(id.Get("name").Str)}
	arguments := value.Get("request.inputParams.rawJsonObject").String()
	call.Arguments = r.hide(WithoutEnvironment(arguments))
	for _, image := range value.Get("result.images").Array() {
		if file, ok := decodeFile(image); ok {
			call.Images = append(call.Images, file)
		}
	}
	return append(calls, call)
}
