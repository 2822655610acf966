package ide

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/tidwall/gjson"

	"reins/agents/junie/files"
	"reins/internal/textfile"
)

// maxFileBytes bounds memory: each file, and each line of an events file, is read whole.
const maxFileBytes = 32 << 20

// taskFiles is the files of one turn, less the environment and what only repeats other files.
type taskFiles struct {
	Task json.RawMessage `json:"task,omitempty"`
	// Steps are from the task's artifact folder; Notes are the newer, shorter step records.
	Steps []json.RawMessage `json:"steps,omitempty"`
	Notes []json.RawMessage `json:"notes,omitempty"`
	// Responses are the model's answers in the events file; State is the last agent state there.
	Responses []json.RawMessage `json:"responses,omitempty"`
	State     json.RawMessage   `json:"state,omitempty"`
}

type loader struct {
	mask     func(string) string
	seen     repeats
	problems []string
}

// Load reads a chain's files, passing their text through mask, and hands over records for Fold: one
// for the chain, then one for each task. It returns what is wrong with the files that it could not read.
func Load(chain Chain, mask func(string) string, each func(record []byte)) (problems []string) {
	l, tasks := loader{mask: mask, seen: repeats{}}, 0
	hand := func(record any) {
		var encoded bytes.Buffer
		encoder := json.NewEncoder(&encoded)
		encoder.SetEscapeHTML(false) // tools' arguments are shown and searched as they stand here
		_ = encoder.Encode(record)   // clean lets only valid documents through
		each(encoded.Bytes())
	}
	hand(map[string]json.RawMessage{"chain": l.read(chain.TaskFolder()+".json", l.clean)})
	for _, path := range numbered(glob(chain.TaskFolder(), "task-*.json")) {
		task := taskFiles{Task: l.read(path, l.cleanTask), Notes: l.readAll(glob(strings.TrimSuffix(path, ".json"), "steps/step-*.json"))}
		if task.Task == nil {
			continue
		}
		if artifacts := gjson.GetBytes(task.Task, "artifactPath").Str; filepath.IsLocal(artifacts) {
			task.Steps = l.readAll(slices.DeleteFunc(glob(filepath.Join(chain.Store, artifacts), "step_*"), func(path string) bool {
				name := filepath.Base(path)
				return !strings.Contains(name, "swe_next") && !strings.Contains(name, "chat_next") && !strings.Contains(name, "junie_single_step_")
			}))
			l.readEvents(filepath.Join(chain.Store, "events", artifacts+"-events.jsonl"), &task)
		}
		hand(task)
		tasks++
	}
	if tasks == 0 {
		for _, path := range numbered(chain.events) {
			var task taskFiles
			l.readEvents(path, &task)
			hand(task)
		}
	}
	return l.problems
}

// numbered sorts paths that differ in a number, so that 10 follows 9.
func numbered(paths []string) []string {
	number := func(path string) (n int) {
		words := strings.Fields(filepath.Base(path)) // an events file's number follows a UUID and a space
		_, _ = fmt.Sscanf(strings.TrimLeftFunc(words[len(words)-1], func(r rune) bool { return !unicode.IsDigit(r) }), "%d", &n)
		return n
	}
	slices.SortStableFunc(paths, func(a, b string) int { return cmp.Compare(number(a), number(b)) })
	return paths
}

func (l *loader) clean(document string) json.RawMessage {
	valid := files.WithoutEnvironment(document)
	masked := l.mask(valid)
	if valid == "" || masked != valid && !json.Valid([]byte(masked)) {
		return nil
	}
	return json.RawMessage(masked)
}

// cleanState is clean for a document with an agent's state. Later ones need not repeat what the transcript shows of it.
func (l *loader) cleanState(document, state string, shown bool) json.RawMessage {
	document, fresh := l.seen.drop(document, state)
	cleaned := l.clean(document)
	if cleaned != nil && shown {
		l.seen.add(fresh)
	}
	return cleaned
}

func (l *loader) cleanTask(document string) json.RawMessage {
	return l.cleanState(document, taskState, true)
}

func (l *loader) read(path string, clean func(string) json.RawMessage) json.RawMessage {
	info, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil || !info.Mode().IsRegular() || info.Size() > maxFileBytes {
		l.problems = append(l.problems, fmt.Sprintf("%s is not a readable file of at most %d MiB", path, maxFileBytes>>20))
		return nil
	}
	data, err := os.ReadFile(path)
	document := clean(strings.TrimPrefix(string(data), textfile.BOM))
	if err != nil || document == nil {
		l.problems = append(l.problems, path+" is damaged or still being written")
	}
	return document
}

func (l *loader) readAll(paths []string) (documents []json.RawMessage) {
	for _, path := range numbered(paths) {
		if document := l.read(path, l.clean); document != nil {
			documents = append(documents, document)
		}
	}
	return documents
}

// readEvents keeps little of an events file: most of it is the whole prompt, again for each request.
func (l *loader) readEvents(path string, task *taskFiles) {
	file, err := os.Open(path)
	if err != nil {
		return
	}
	defer func() { _ = file.Close() }()
	lines, state := bufio.NewScanner(file), ""
	lines.Buffer(nil, maxFileBytes)
	for lines.Scan() {
		switch gjson.GetBytes(lines.Bytes(), "event.type").Str {
		case "LlmResponseEvent":
			if response := l.clean(strings.TrimPrefix(lines.Text(), textfile.BOM)); response != nil {
				task.Responses = append(task.Responses, response)
			}
		case "AgentStateUpdatedEvent":
			state = lines.Text()
		}
	}
	if err := lines.Err(); err != nil {
		l.problems = append(l.problems, fmt.Sprintf("%s cannot be read to its end: %v", path, err))
	}
	task.State = l.cleanState(state, eventState, task.Task == nil) // beside a task's file it is not shown
}
