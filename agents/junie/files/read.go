package files

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"sync"
	"time"

	"reins/internal/fault"
	"reins/internal/textfile"
	"reins/internal/transcript"
)

const (
	// chunkBytes is how much of a log is folded at once, which bounds memory.
	chunkBytes = 1 << 20
	// maxLineBytes is fifty times the longest line seen in a real log. A longer one counts as bad.
	maxLineBytes = 16 << 20
	// recentlyWritten is how long after its last line a session still counts as in use.
	recentlyWritten = time.Minute
)

// State is what a log has said up to an offset. It survives JSON, and is all that a later
// read needs to go on from there. State{Offset: n} reads only what follows byte n.
type State struct {
	Offset int64 `json:"offset"`
	// Seq is the position given to the latest item.
	Seq int64 `json:"seq"`

	Title     string `json:"title,omitempty"`
	Renamed   bool   `json:"renamed,omitempty"`
	Dir       string `json:"dir,omitempty"`
	StartedAt int64  `json:"startedAt,omitempty"`
	UpdatedAt int64  `json:"updatedAt,omitempty"`

	ContextUsed int64 `json:"contextUsed,omitempty"`
	ContextSize int64 `json:"contextSize,omitempty"`
	Task        Task  `json:"task"`
	// Tasks counts those that have begun.
	Tasks int `json:"tasks,omitempty"`
	// Wanted is what Reader.Only said of the latest turn.
	Wanted bool `json:"wanted,omitempty"`

	transcript.Facts
}

// Task is the latest task of a log.
type Task struct {
	ID      string `json:"id,omitempty"`
	Running bool   `json:"running,omitempty"`
	// State is COMPLETED or CANCELED once the task has one. A failed task is COMPLETED too.
	State   string `json:"state,omitempty"`
	Failure string `json:"failure,omitempty"`

	Edited bool `json:"edited,omitempty"`
	// Asking is the question that a plain response would answer; Answers go by question.
	Asking  string            `json:"asking,omitempty"`
	Answers map[string]string `json:"answers,omitempty"`
}

// Chunk is what a stretch of a log adds to its conversation.
type Chunk struct {
	// Items are new, or replace an earlier item with the same id, which keeps its position.
	// A step that has not ended is interrupted, until a later chunk says otherwise.
	Items    []transcript.Item
	Spending []transcript.Spending
	// Raw is the stretch's lines, without their endings, less the bad ones and those that hold the environment.
	Raw []string
	// Files are the content of the items' attachments.
	Files []File
}

// Reader folds a session's event log into transcript items. The zero value reads a log
// from its start.
type Reader struct {
	// State is up to date whenever a chunk is handed over.
	State
	// Mask hides keys in text. Optional: keys seen in the log's own environment records are always hidden.
	Mask func(string) string
	// KeepRaw asks for Chunk.Raw and Chunk.Files.
	KeepRaw bool
	// Copied is the offset before which lines are another session's, and count for nothing here.
	Copied int64
	// SpendUntil, if set, is the time after which usage is counted elsewhere.
	SpendUntil int64
	// Only, if set, chooses turns by when they began. The others count for nothing, and stay out of Chunk.Raw.
	Only func(began int64) bool
	// Folder, if set, is the session's folder, which holds the outputs that are too long for the log.
	Folder string

	secrets secrets
	files   []File
}

// ReadFile folds the log at path from r.Offset to its end.
func (r *Reader) ReadFile(ctx context.Context, path string, each func(Chunk) error) error {
	file, err := os.Open(path)
	if err != nil {
		return fault.NotFound("cannot read Junie's session log: %w", err)
	}
	defer func() { _ = file.Close() }()
	if _, err := file.Seek(r.Offset, io.SeekStart); err != nil {
		return err
	}
	r.Folder = filepath.Dir(path)
	return r.Read(ctx, file, each)
}

// Read folds a log whose next byte is at r.Offset. A last line that is still being written
// is left for the next read. A nil each only brings the state up to date.
func (r *Reader) Read(ctx context.Context, log io.Reader, each func(Chunk) error) error {
	parser := parsers.Get()
	defer parsers.Put(parser)
	return eachBlock(ctx, log, func(block string) error {
		if chunk := r.fold(parser, block); each != nil {
			return each(chunk)
		}
		return nil
	})
}

// LooksOpen reports whether another Junie may be using the session whose log has been read.
// Junie leaves no lock or process file, so this errs towards yes.
func (r *Reader) LooksOpen(session Session) bool {
	return r.Task.Running || time.Since(session.Log.ModTime()) < recentlyWritten
}

// blockBuffers are shared, since most logs are smaller than one.
var blockBuffers = sync.Pool{New: func() any { return new([chunkBytes]byte) }}

// eachBlock hands over a log as runs of whole lines.
func eachBlock(ctx context.Context, log io.Reader, each func(block string) error) error {
	buffer, _ := blockBuffers.Get().(*[chunkBytes]byte)
	defer blockBuffers.Put(buffer)
	blocks := bufio.NewScanner(log)
	blocks.Buffer(buffer[:], maxLineBytes)
	blocks.Split(func(data []byte, atEOF bool) (int, []byte, error) {
		end := bytes.LastIndexByte(data, '\n') + 1
		if end == 0 && (len(data) == maxLineBytes || atEOF && json.Valid(bytes.TrimPrefix(data, []byte(textfile.BOM)))) {
			end = len(data)
		}
		if end == 0 {
			return 0, nil, nil
		}
		return end, data[:end], nil
	})
	for blocks.Scan() {
		if err := ctx.Err(); err != nil {
			return err
		}
		if err := each(blocks.Text()); err != nil {
			return err
		}
	}
	return blocks.Err()
}
