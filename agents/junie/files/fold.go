package files

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"reins/internal/transcript"
)

// maxUnknownKinds keeps a log of arbitrary kinds from growing the state without end.
const maxUnknownKinds = 100

// step is the latest line of one item. Junie rewrites a step up to ten times, so it is
// decoded only when its chunk ends.
type step struct {
	id, kind string
	body     gjson.Result
	seq, at  int64
	task     Task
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

func (r *Reader) fold(block string) Chunk {
	f := folding{Reader: r, position: map[string]int{}}
	var raw strings.Builder
	if r.KeepRaw {
		raw.Grow(len(block) + 1)
	}
	for line := range strings.Lines(block) {
		copied := r.Offset < r.Copied
		r.Offset += int64(len(line))
		if line = trimLine(line); line == "" {
			continue
		}
		switch event := parseRecord(line); event.kind {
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
				raw.WriteString(event.line)
				raw.WriteByte('\n')
			}
		}
	}
	chunk := Chunk{Spending: f.spending, Raw: r.hide(raw.String()), Items: make([]transcript.Item, 0, len(f.steps))}
	for _, step := range f.steps {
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
	case "AgentCurrentStatusUpdatedEvent", "UserMessagesCommittedToHistory", "TipSuggestionCreatedEvent",
		"NextPromptSuggestionEvent", "AvailablePullRequestsEvent", "AuthorizationAvailabilityEvent", "AgentStartedEvent",
		"AgentPatchCreatedEvent", "UserMessagesDroppedFromHistory", "SkillsStatusEvent", "SendToAgentEvent", "TaskContinueStopped":
	case "CurrentDirectoryUpdatedEvent":
		if f.Dir == "" {
			f.Dir = f.keep(event.body().Get("currentDirectory"))
		}
	case "ContextWindowReportEvent":
		if body := event.body(); body.Get("size").Exists() {
			f.ContextUsed, f.ContextSize = body.Get("used").Int(), body.Get("size").Int()
		}
	case "AgentTaskNameUpdatedEvent":
		f.Title = cmp.Or(f.Title, f.keep(event.body().Get("name")))
	case "SessionTitleSetEvent":
		f.Title, f.Renamed = f.keep(event.body().Get("name")), true
	case "TaskStartedEvent":
		f.Tasks++
		f.Task = Task{ID: f.keep(event.body().Get("taskId")), Running: true, Answers: map[string]string{}}
		f.touch(event)
	case "TaskState":
		f.Task.State, f.Task.Running = f.keep(event.body().Get("state")), false
		f.touch(event)
	case "AgentTaskFailedEvent", "CancelAgentEvent":
		f.Task.Running = false
	case "LlmResponseMetadataEvent":
		f.spend(event)
	case "UserResponseEvent":
		f.answer(f.Task.Asking, event.body().Get("prompt"))
		f.Task.Asking = ""
	case "UserAsyncResponseEvent":
		for _, entry := range event.body().Get("entries").Array() {
			f.answer(f.keep(entry.Get("question")), entry.Get("answer"))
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
	body := event.body()
	id := FirstText(body, "stepId", "requestId")
	switch event.kind {
	case "ResultBlockUpdatedEvent": // some one-shot logs have no other sign of the end
		f.Task.Running = f.Task.Running && !gjson.Get(event.line, "completion").Exists()
	case "AgentFailureEvent":
		f.Task.Failure = strings.Clone(f.hide(failureText(body)))
	case "FileChangesBlockUpdatedEvent":
		f.Task.Edited = true
	case "AskRequestUpdatedEvent", "ChoiceRequestUpdatedEvent":
		if question := f.hide(questionText(body)); f.Task.Answers[question] == "" {
			f.Task.Asking = strings.Clone(question)
		}
	case "SubagentSpawnedEvent", "CustomAgentBlockUpdatedEvent":
		child := f.child(strings.TrimSuffix(id, "-spawned"))
		child.Name, child.Task = cmp.Or(f.keep(body.Get("name")), child.Name), cmp.Or(f.keep(body.Get("task")), child.Task)
		id = child.Item
	case "SuggestPlanEvent":
		id = cmp.Or(id, f.Task.ID+"-plan")
	case "ShowPlanProgressEvent", "AgentPlanUpdatedEvent":
		id = cmp.Or(id, f.Task.ID+"-steps")
	}
	if at, held := f.position[id]; held {
		f.steps[at].kind, f.steps[at].body = event.kind, body
		f.touch(event)
		return
	}
	f.Seq++
	if id == "" {
		id = "event-" + strconv.FormatInt(f.Seq, 10)
	}
	f.position[id] = len(f.steps)
	f.steps = append(f.steps, step{id: id, kind: event.kind, body: body, seq: f.Seq, at: f.touch(event), task: f.task()})
}

// task returns the task as a step sees it: answers given later still reach the step.
func (f *folding) task() Task {
	if f.Task.Answers == nil {
		f.Task.Answers = map[string]string{}
	}
	return f.Task
}

func (f *folding) answer(question string, answer gjson.Result) {
	if question != "" {
		f.task().Answers[question] = f.keep(answer)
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
	f.Unknown[strings.Clone(kind)]++
}
