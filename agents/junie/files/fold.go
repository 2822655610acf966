package files

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/valyala/fastjson"

	"reins/internal/transcript"
)

// maxUnknownKinds keeps a log of arbitrary kinds from growing the state without end.
const maxUnknownKinds = 100

// step is the latest line of one item. Junie rewrites a step up to ten times, so it is
// decoded only when its chunk ends.
type step struct {
	id, kind, line string
	body           *fastjson.Value
	seq, at        int64
	task           Task
}

// folding is one chunk in the making.
type folding struct {
	*Reader
	steps    []step
	position map[string]int
	spending []transcript.Spending
	// inlined counts the bytes of output files that the chunk has taken in.
	inlined int
}

func (r *Reader) fold(parser *fastjson.Parser, block string) Chunk {
	f := folding{Reader: r, position: map[string]int{}}
	var raw []string
	if r.KeepRaw {
		raw = make([]string, 0, strings.Count(block, "\n"))
	}
	for line := range strings.Lines(block) {
		copied := r.Offset < r.Copied
		r.Offset += int64(len(line))
		if line = trimLine(line); line == "" {
			continue
		}
		switch event := parseRecord(parser, line); event.kind {
		case "":
			r.BadLines++
		case "EnvironmentVariablesUpdatedEvent":
			r.secrets.learn(event.line)
		case "AgentStateUpdatedEvent": // its blob holds the environment too
		default:
			if !r.wants(event) {
				continue
			}
			if !copied {
				event.line = f.withWholeOutput(event)
				f.apply(event)
			}
			// A kind that is new to us may carry the environment as well.
			if r.KeepRaw && !hasEnvironment(line) {
				raw = append(raw, event.line)
			}
		}
	}
	for at, line := range raw { // only now, since a later line may name a key
		raw[at] = r.hide(line)
	}
	chunk := Chunk{Spending: f.spending, Raw: raw, Items: make([]transcript.Item, 0, len(f.steps))}
	for _, step := range f.steps {
		step.body = parseRecord(parser, step.line).body
		if item := r.decode(step); item.Kind != "" {
			chunk.Items = append(chunk.Items, item)
		}
	}
	chunk.Files, r.files = r.files, nil
	return chunk
}

func (r *Reader) wants(event record) bool {
	if r.Only != nil && (event.kind == "UserPromptEvent" || event.kind == "TaskStartedEvent") { // a one-shot run has only the second
		r.Wanted = r.Only(event.time())
	}
	return r.Only == nil || r.Wanted
}

func (f *folding) apply(event record) {
	switch event.kind {
	case statusKind, "UserMessagesCommittedToHistory", "TipSuggestionCreatedEvent",
		"NextPromptSuggestionEvent", "AvailablePullRequestsEvent", "AuthorizationAvailabilityEvent", "AgentStartedEvent",
		"AgentPatchCreatedEvent", "UserMessagesDroppedFromHistory", "SkillsStatusEvent", "SendToAgentEvent", "TaskContinueStopped":
	case "CurrentDirectoryUpdatedEvent":
		if f.Dir == "" {
			f.Dir = f.text(event.body, "currentDirectory")
		}
	case "ContextWindowReportEvent":
		if event.body.Exists("size") {
			f.ContextUsed, f.ContextSize = event.body.GetInt64("used"), event.body.GetInt64("size")
		}
	case "AgentTaskNameUpdatedEvent":
		f.Title = cmp.Or(f.Title, f.text(event.body, "name"))
	case "SessionTitleSetEvent":
		f.Title, f.Renamed = f.text(event.body, "name"), true
	case "TaskStartedEvent":
		f.Tasks++
		f.Task = Task{ID: f.text(event.body, "taskId"), Running: true, Answers: map[string]string{}}
		f.touch(event)
	case "TaskState":
		f.Task.State, f.Task.Running = f.text(event.body, "state"), false
		f.touch(event)
	case "AgentTaskFailedEvent", "CancelAgentEvent":
		f.Task.Running = false
	case "LlmResponseMetadataEvent":
		f.spend(event)
	case "UserResponseEvent":
		f.answer(f.Task.Asking, f.text(event.body, "prompt"))
		f.Task.Asking = ""
	case "UserAsyncResponseEvent":
		for _, entry := range event.body.GetArray("entries") {
			f.answer(f.text(entry, "question"), f.text(entry, "answer"))
		}
	default:
		f.hold(event)
	}
}

// hold keeps a record that is an item, in place of the last one of its step.
func (f *folding) hold(event record) {
	if decoderOf(event.kind) == nil {
		f.countUnknown(event.kind)
		return
	}
	body := event.body
	id := textOf(body, "stepId", "requestId")
	switch event.kind {
	case "ResultBlockUpdatedEvent": // some one-shot logs have no other sign of the end
		f.Task.Running = f.Task.Running && !event.top.Exists("completion")
	case "AgentFailureEvent":
		f.Task.Failure = f.hide(failureText(body))
	case "FileChangesBlockUpdatedEvent":
		f.Task.Edited = true
	case "AskRequestUpdatedEvent", "ChoiceRequestUpdatedEvent":
		if question := f.hide(questionText(body)); f.Task.Answers[question] == "" {
			f.Task.Asking = question
		}
	case "SubagentSpawnedEvent", "CustomAgentBlockUpdatedEvent":
		child := f.child(strings.TrimSuffix(id, "-spawned"))
		child.Name, child.Task = cmp.Or(f.text(body, "name"), child.Name), cmp.Or(f.text(body, "task"), child.Task)
		id = child.Item
	case "SuggestPlanEvent":
		id = cmp.Or(id, f.Task.ID+"-plan")
	case "ShowPlanProgressEvent", "AgentPlanUpdatedEvent":
		id = cmp.Or(id, f.Task.ID+"-steps")
	}
	if at, held := f.position[id]; held {
		f.steps[at].kind, f.steps[at].line = event.kind, event.line
		f.touch(event)
		return
	}
	f.Seq++
	if id == "" {
		id = "event-" + strconv.FormatInt(f.Seq, 10)
	}
	f.position[id] = len(f.steps)
	f.steps = append(f.steps, step{id: id, kind: event.kind, line: event.line, seq: f.Seq, at: f.touch(event), task: f.task()})
}

// task returns the task as a step sees it: answers given later still reach the step.
func (f *folding) task() Task {
	if f.Task.Answers == nil {
		f.Task.Answers = map[string]string{}
	}
	return f.Task
}

func (f *folding) answer(question, answer string) {
	if question != "" {
		f.task().Answers[question] = answer
	}
}

// touch notes activity and returns its time. Noise does not count: a waiting terminal writes a tip every 30 s.
func (f *folding) touch(event record) int64 {
	at := cmp.Or(event.time(), f.UpdatedAt)
	f.StartedAt, f.UpdatedAt = cmp.Or(f.StartedAt, at), max(f.UpdatedAt, at)
	return at
}

func (f *folding) countUnknown(kind string) {
	if f.Unknown == nil {
		f.Unknown = map[string]int64{}
	}
	if _, seen := f.Unknown[kind]; !seen && len(f.Unknown) >= maxUnknownKinds {
		kind = "other"
	}
	f.Unknown[kind]++
}
