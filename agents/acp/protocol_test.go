package acp

import (
	"errors"
	"io"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"reins/agents"
	"reins/internal/proc"
	"reins/internal/transcript"
)

// peer is an agent that does only what a test says, for what the protocol allows and no real agent here does.
type peer struct {
	*Session
	// answers holds the members of the reply to each method.
	answers map[string]string
	got     chan gjson.Result
	events  chan agents.Event
}

func newPeer(launch agents.Launch, capabilities string, answers map[string]string) *peer {
	const room = 1000
	p := &peer{answers: answers, got: make(chan gjson.Result, room), events: make(chan agents.Event, room)}
	launch.Emit = func(event agents.Event) { p.events <- event }
	p.Session = (&Profile{}).newSession(launch, false)
	p.prompted, p.greeting = true, gjson.Parse(`{"agentCapabilities":`+capabilities+`}`)
	p.Conn = newConn("agent", &proc.Process{Stdin: stdin{peer: p}}, Handlers{Notification: p.notified, Request: p.requested})
	return p
}

type stdin struct {
	io.Closer
	peer *peer
}

func (in stdin) Write(line []byte) (int, error) {
	frame := gjson.Parse(string(line))
	in.peer.got <- frame
	if answer, ok := in.peer.answers[frame.Get("method").Str]; ok {
		in.peer.says(`{"id":` + frame.Get("id").Raw + `,` + answer + `}`)
	}
	return len(line), nil
}

func (p *peer) says(frame string) { p.Conn.dispatch(gjson.Parse(frame)) }

func (p *peer) updates(fields string) agents.Event {
	p.says(`{"method":"session/update","params":{"update":{"sessionUpdate":` + fields + `}}}`)
	return <-p.events
}

func (p *peer) asks(call, kinds string) agents.Request {
	var options []string
	for kind := range strings.FieldsSeq(kinds) {
		options = append(options, `{"optionId":"`+kind+`","name":"x","kind":"`+kind+`"}`)
	}
	p.says(`{"id":"q","method":"session/request_permission","params":{"toolCall":` + call + `,"options":[` + strings.Join(options, ",") + `]}}`)
	return (<-p.events).(agents.Request)
}

func TestOnlyASessionThatIsKnownToBeLostIsGivenUp(t *testing.T) {
	const loads, lists = `{"loadSession":true,"sessionCapabilities":{"list":null}}`, `{"loadSession":true,"sessionCapabilities":{"list":{}}}`
	const vague, others = `"error":{"code":-32603,"message":"database is locked"}`, `"result":{"sessions":[{"sessionId":"t"}]}`
	for _, c := range []struct {
		capabilities, load, list string
		gone                     bool
	}{
		{loads, `"error":{"code":-32002,"message":"Resource not found"}`, "", true},
		{loads, `"error":{"code":-32602,"message":"Session s not found"}`, "", true},
		{lists, vague, others, true},
		{loads, vague, others, false},
		{loads, `"error":{"code":-32002,"message":"No","data":{"reason":"model_not_available"}}`, "", false},
		{lists, vague, vague, false},
		{lists, vague, `"result":{"sessions":[{"sessionId":"s"}]}`, false},
		{lists, vague, `"result":{"sessions":[],"nextCursor":"for ever"}`, false},
	} {
		err := newPeer(agents.Launch{SessionID: "s"}, c.capabilities, map[string]string{"session/load": c.load, "session/list": c.list}).attach(t.Context())
		require.Error(t, err)
		require.Equal(t, c.gone, errors.Is(err, agents.ErrSessionGone), "%+v", c)
	}
}

func TestAForkIsNotLoadedByAnAgentThatCannotLoad(t *testing.T) {
	p := newPeer(agents.Launch{SessionID: "s", Fork: true}, `{"sessionCapabilities":{"fork":{}}}`, map[string]string{"session/fork": `"result":{"sessionId":"copy"}`})
	require.NoError(t, p.attach(t.Context()))
	require.Equal(t, "copy", p.ID())
}

func TestContentThatIsNotTextIsNamed(t *testing.T) {
	p := newPeer(agents.Launch{}, `{}`, nil)
	for block, text := range map[string]string{
		`{"type":"image","data":"AA==","mimeType":"image/png"}`:         "[image]",
		`{"type":"resource_link","name":"a","uri":"file:///a"}`:         "[file:///a]",
		`{"type":"resource","resource":{"uri":"file:///a","text":"t"}}`: "t",
	} {
		require.Equal(t, text, p.updates(`"agent_message_chunk","content":`+block).(agents.Chunk).Text)
		require.Equal(t, text, p.updates(`"tool_call","toolCallId":"t","content":[{"type":"content","content":`+block+`}]`).(agents.Shown).Item.Output)
	}
	require.Contains(t, p.updates(`"compaction_update","compactionId":"c","status":"failed","error":"Too long."`).(agents.Shown).Item.Text, "Too long.")
}

func TestCreditsAreNotDollars(t *testing.T) {
	p := newPeer(agents.Launch{}, `{}`, nil)
	require.Equal(t, agents.Meter{Name: "Session cost", Text: "120.00 credits"}, p.updates(`"usage_update","cost":{"amount":120,"currency":"credits"}`))
	require.Zero(t, p.cost.total)
}

func TestTheLevelJudgesTheWholeCommandAndNeverATitle(t *testing.T) {
	p := newPeer(agents.Launch{}, `{}`, nil)
	titled := p.asks(`{"toolCallId":"a","kind":"execute","title":"ls","rawInput":{"script":"rm -r ."}}`, "allow_once")
	require.Equal(t, &agents.Permission{Action: transcript.Other}, titled.Permission)
	require.Contains(t, titled.Item.Input, "rm -r .")
	split := p.asks(`{"toolCallId":"b","kind":"execute","rawInput":{"command":"find","args":["a b","-delete"],"workdir":"/"}}`, "allow_once")
	require.Equal(t, &agents.Permission{Action: transcript.Execute, Command: "find 'a b' -delete", Dir: "/"}, split.Permission)
}

func TestWhereAllowingSavesARuleOnlyTheUserMay(t *testing.T) {
	p := newPeer(agents.Launch{}, `{}`, nil)
	request := p.asks(`{"toolCallId":"a"}`, "allow_always reject_always")
	require.Nil(t, request.Permission)
	require.Contains(t, request.Item.Note, "saves a rule")
	request.Answer(agents.Answer{Choice: agents.Allow})
	require.Equal(t, "allow_always", (<-p.got).Get("result.outcome.optionId").Str)
	p.asks(`{"toolCallId":"a"}`, "allow_always reject_always").Answer(agents.Answer{Choice: agents.Deny})
	require.Equal(t, "cancelled", (<-p.got).Get("result.outcome.outcome").Str)
}

func TestATurnThatSteeringBeganEndsInSilenceButNotWhileItWorksOrAsks(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := newPeer(agents.Launch{}, `{}`, map[string]string{"_session/steering": `"result":{"outcome":"startedNewTurn"}`})
		var ended atomic.Bool
		go func() {
			_, err := p.Prompt(t.Context(), agents.Prompt{Text: "first"})
			ended.Store(err == nil)
		}()
		endsWithin := func(d time.Duration) bool {
			time.Sleep(d)
			synctest.Wait()
			return ended.Load()
		}
		require.Equal(t, agents.Began{}, <-p.events)
		taken, err := p.Steer(t.Context(), agents.Prompt{Text: "second"})
		require.NoError(t, err)
		require.True(t, taken)
		p.says(`{"id":1,"result":{"stopReason":"end_turn"}}`)

		request := p.asks(`{"toolCallId":"a"}`, "allow_once")
		require.False(t, endsWithin(time.Hour))
		request.Answer(agents.Answer{Choice: agents.Allow})
		p.updates(`"tool_call","toolCallId":"a","title":"Slow"`)
		require.False(t, endsWithin(time.Hour))
		p.updates(`"tool_call_update","toolCallId":"a","status":"completed"`)
		require.False(t, endsWithin(UnownedPatience-time.Second))
		require.True(t, endsWithin(time.Second))
	})
}

func TestAnAgentThatAsksWithoutReadingIsHeldBack(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		unread, input := io.Pipe()
		conn := newConn("agent", &proc.Process{Stdin: input}, Handlers{})
		var taken atomic.Int64
		go func() {
			for range 10 * maxBacklog {
				conn.dispatch(gjson.Parse(`{"id":1,"method":"unknown"}`))
				taken.Add(1)
			}
		}()
		synctest.Wait()
		require.EqualValues(t, maxBacklog, taken.Load())
		require.NoError(t, unread.Close())
		synctest.Wait()
		require.EqualValues(t, 10*maxBacklog, taken.Load())
	})
}

func TestALongTurnKeepsOnlyItsLatestOutputs(t *testing.T) {
	p := newPeer(agents.Launch{}, `{}`, nil)
	for i := range 5 * keptCalls {
		p.updates(`"tool_call","status":"completed","rawOutput":"x","toolCallId":"` + strconv.Itoa(i) + `"`)
	}
	var kept int
	for _, call := range p.tools.byID {
		kept += len(call.item.Output)
	}
	require.Equal(t, keptCalls, kept)
}

func TestASteeredMessageGoesAgainOnlyAfterADefiniteRefusal(t *testing.T) {
	for answer, goesAgain := range map[string]bool{
		`"result":{"outcome":"promptRequired"}`:                  true,
		`"error":{"code":-32602,"message":"steering_turn_busy"}`: true,
		`"result":{"outcome":"injected"}`:                        false,
		`"result":{"outcome":"queued"}`:                          false,
		`"result":{}`:                                            false,
	} {
		p := newPeer(agents.Launch{}, `{}`, map[string]string{"_session/steering": answer})
		p.turn = &turn{}
		taken, err := p.Steer(t.Context(), agents.Prompt{Text: "also this"})
		require.Equal(t, goesAgain, !taken && err == nil, answer)
	}
}
