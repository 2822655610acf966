package trial

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/tidwall/gjson"

	"reins/agents/acp"
	"reins/agents/junie/files"
	"reins/internal/notify"
)

// modelsWait is how late Junie's list of models may come.
const modelsWait = 10 * time.Second

// session is a Junie session whose frames become evidence. It refuses every command, and builds any plan.
type session struct {
	*run
	conn     *acp.Conn
	label    string
	id       string
	greeting gjson.Result
	changed  notify.Signal

	state   sync.Mutex
	options gjson.Result
	// seen names what has arrived, in order: updates by their kind, and other frames by their method.
	seen []string
}

// open starts a session and waits for its models, of which an account with no subscription has none.
func (r *run) open(ctx context.Context, label string) (*session, error) {
	s := &session{run: r, label: label}
	conn, greeting, err := r.junie.Connect(ctx, r.launch, acp.Handlers{Request: s.requested, Notification: s.notified})
	if err != nil {
		return nil, err
	}
	s.conn, s.greeting = conn, greeting
	opened, err := conn.Send("session/new", acp.Object{"cwd": r.launch.Dir, "mcpServers": []acp.Object{}}, s.takeOptions).Wait(ctx)
	if err != nil {
		if conn.Close(); acp.WantsLogin(err) {
			err = skipError("Junie is not logged in; run `reins login junie` first")
		}
		return nil, err
	}
	s.id = opened.Get("sessionId").Str
	for late := time.After(modelsWait); ; {
		next := s.changed.Next()
		if s.option("model").Exists() {
			return s, nil
		}
		select {
		case <-next:
		case <-late:
			return s, nil
		case <-ctx.Done():
			return s, nil // the next call says why
		}
	}
}

// withModels runs part of a check in a session that can take a prompt.
func (r *run) withModels(ctx context.Context, label string, use func(*session) (string, error)) (string, error) {
	s, err := r.open(ctx, label)
	if err != nil {
		return "", err
	}
	defer s.conn.Close()
	if !s.option("model").Exists() {
		return "", skipError("a full session needs a subscription or a model key, and this account has neither")
	}
	return use(s)
}

func (s *session) takeOptions(holder gjson.Result) {
	defer s.changed.Notify()
	s.state.Lock()
	defer s.state.Unlock()
	if options := holder.Get("configOptions"); options.IsArray() {
		s.options = options
	}
}

func (s *session) option(id string) gjson.Result {
	s.state.Lock()
	defer s.state.Unlock()
	return s.options.Get(`#(id=="` + id + `")`)
}

// values lists what an option can be set to, in groups or not.
func (s *session) values(id string) (values []string) {
	for _, value := range s.option(id).Get(`[options.#.value,options.#.options.#.value].@flatten:{"deep":true}`).Array() {
		values = append(values, value.Str)
	}
	return values
}

func (s *session) arrived(name, frame string) {
	s.state.Lock()
	s.seen = append(s.seen, name)
	s.state.Unlock()
	s.note(s.label+"<- "+name, frame)
}

func (s *session) arrivals() []string {
	s.state.Lock()
	defer s.state.Unlock()
	return slices.Clone(s.seen)
}

// notified leaves out what describes the user: their account, skills and models.
func (s *session) notified(method string, params gjson.Result) {
	update := params.Get("update")
	switch name := cmp.Or(update.Get("sessionUpdate").Str, method); name {
	case "_auth/status_update", "available_commands_update", "usage_update":
	case "config_option_update":
		s.takeOptions(update)
		s.note(s.label+"<- "+name, update.Get(`configOptions.#(id!="model")#.{id,currentValue}`).Raw)
	default:
		s.arrived(name, cmp.Or(update.Raw, params.Raw))
	}
}

const askedPermission, reviewedPlan = "session/request_permission", "plan review"

func (s *session) requested(id json.RawMessage, method string, params gjson.Result) bool {
	if method != askedPermission {
		s.arrived(method, params.Raw)
		return false
	}
	choice := params.Get(`options.#(kind=="reject_once").optionId`).Str
	if params.Get(`options.#(optionId=="implement")`).Exists() {
		method, choice = reviewedPlan, "implement"
	}
	s.arrived(method, params.Raw)
	s.conn.Respond(id, acp.Object{"outcome": acp.Object{"outcome": "selected", "optionId": choice}})
	return true
}

// say sends an instruction as a prompt, or as steering.
func (s *session) say(ctx context.Context, method, instruction string) (gjson.Result, error) {
	s.note(s.label+"-> "+method, instruction)
	reply, err := s.conn.Call(ctx, method, acp.Object{"sessionId": s.id, "prompt": []acp.Object{{"type": "text", "text": preamble + instruction}}})
	if refusal, ok := errors.AsType[*acp.Error](err); ok {
		frame, _ := json.Marshal(acp.Object{"code": refusal.Code, "message": refusal.Message, "data": refusal.Data.Value()}) // it came as JSON
		s.note(s.label+"<- error", string(frame))
	} else if err == nil {
		s.note(s.label+"<- reply", reply.Raw)
	}
	return reply, err
}

// turn runs a prompt that must succeed.
func (s *session) turn(ctx context.Context, instruction string) error {
	reply, err := s.say(ctx, "session/prompt", instruction)
	if reason := reply.Get("stopReason").Str; err == nil && reason != "end_turn" {
		return errors.New("the turn ended as " + reason + "; the evidence may say why")
	}
	return err
}

func (s *session) set(ctx context.Context, option, value string) error {
	if !slices.Contains(s.values(option), value) {
		return skipError("this Junie does not offer " + option + " = " + value)
	}
	s.note(s.label+"-> set", option+" = "+value)
	_, err := s.conn.Send("session/set_config_option", acp.Object{"sessionId": s.id, "configId": option, "value": value}, s.takeOptions).Wait(ctx)
	return err
}

func (s *session) logPath() string { return files.LogPath(files.Home(s.launch.Env), s.id) }

// task returns the latest task in the session's log.
func (s *session) task(ctx context.Context) files.Task {
	var reader files.Reader
	_ = reader.ReadFile(ctx, s.logPath(), nil) // there is no log before the first task
	return reader.Task
}
