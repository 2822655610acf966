package harness

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"

	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"
)

// Switch sets one of the Junie stand-in's switches, at once. docs/stand-ins.md lists them.
func (r *Reins) Switch(name, value string) *Reins {
	r.t.Helper()
	r.Write(filepath.Join(r.JunieHome, "standin", name), value)
	return r
}

// JunieLog returns the stand-in's records that have a key: argv (with env and
// cwd), frame, stdin or hook. Each also has a pid.
func (r *Reins) JunieLog(key string) []gjson.Result {
	data, _ := os.ReadFile(r.Env["JUNIE_STANDIN_LOG"])
	var records []gjson.Result
	for line := range strings.Lines(string(data)) {
		if record := gjson.Parse(line); strings.HasSuffix(line, "\n") && record.Get(key).Exists() {
			records = append(records, record)
		}
	}
	return records
}

// JunieFrames returns the frames with a method that the stand-in received. The method "" gives the replies.
func (r *Reins) JunieFrames(method string) []gjson.Result {
	var frames []gjson.Result
	for _, record := range r.JunieLog("frame") {
		if record.Get("frame.method").Str == method {
			frames = append(frames, record.Get("frame"))
		}
	}
	return frames
}

// JunieInfo is what a turn of the stand-in really runs with.
type JunieInfo struct {
	Session, Dir, Model, Effort, Brave, Mode, SystemPrompt string
	PID                                                    int
	ACP                                                    bool
	Images                                                 []string
}

// Info runs a turn that asks the stand-in about itself.
func (t *Tab) Info(flags ...string) JunieInfo {
	t.r.t.Helper()
	var info JunieInfo
	reply := t.Ask("info", flags...)
	require.NoError(t.r.t, json.Unmarshal([]byte(reply), &info), reply)
	return info
}
