package files

import (
	"cmp"
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"

	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"
	"github.com/valyala/fastjson"

	"reins/internal/transcript"
	"reins/internal/workspace"
)

// The most of one output file that is kept, and of all those in a chunk.
const maxOutputBytes, maxInlinedBytes = 2 << 20, 12 << 20

// File is an attachment with its content.
type File struct {
	transcript.Attachment
	Data []byte `json:"-"`
}

// decodeFile reads an object that carries its content as base64. The type is judged by content.
func decodeFile(value gjson.Result) (File, bool) {
	data, err := base64.StdEncoding.DecodeString(FirstText(value, "base64", "data"))
	if err != nil || len(data) == 0 {
		return File{}, false
	}
	sum := sha256.Sum256(data)
	kind, _, _ := strings.Cut(http.DetectContentType(data), ";")
	name := strings.Replace(kind, "/", ".", 1)
	if given := filepath.Base(FirstText(value, "name", "fileName")); given != "." && filepath.IsLocal(given) {
		name = given
	}
	return File{transcript.Attachment{ID: hex.EncodeToString(sum[:12]), Name: name, Type: kind}, data}, true
}

// attach gives a prompt the files that came with it. Most of Junie's attachments are only settings.
func (r *Reader) attach(item *transcript.Item, prompt *fastjson.Value) {
	var named []string
	for _, list := range []string{"attachments", "extraAttachments", "customAttachments"} {
		for _, attachment := range portable(prompt.Get(list)).Array() {
			file, saved := decodeFile(attachment)
			if saved && r.KeepRaw {
				item.Attachments, r.files = append(item.Attachments, file.Attachment), append(r.files, file)
			} else if name := cmp.Or(file.Name, attachment.Str, FirstText(attachment, "path", "relativePath", "fileName")); name != "" {
				named = append(named, name)
			}
		}
	}
	if len(named) > 0 {
		item.Note = r.hide("Attached: " + strings.Join(named, ", "))
	}
}

// withWholeOutput returns the record's line, with the output that Junie moved to a file put back.
func (f *folding) withWholeOutput(event record) string {
	if event.kind != "TerminalBlockUpdatedEvent" || f.Folder == "" || f.inlined > maxInlinedBytes {
		return event.line
	}
	name := textOf(event.body, "outputFile")
	if name == "" || statusOf(event.body) == transcript.Interrupted {
		return event.line
	}
	if relative, inside := workspace.Within(f.Folder, name); inside && filepath.IsAbs(name) {
		name = relative
	}
	file, err := os.OpenInRoot(f.Folder, name)
	if err != nil {
		return event.line
	}
	defer func() { _ = file.Close() }()
	_, _ = file.Seek(-maxOutputBytes, io.SeekEnd) // fails on a shorter file, which is then read whole
	output, err := io.ReadAll(io.LimitReader(file, maxOutputBytes))
	if err != nil || len(output) == 0 {
		return event.line
	}
	f.inlined += len(output)
	line, err := sjson.Set(event.line, "event.agentEvent.output", string(output))
	if err != nil {
		return event.line
	}
	return line
}
