package card_test

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/godbus/dbus/v5"
	"github.com/stretchr/testify/require"
	ss "github.com/zalando/go-keyring/secret_service"

	"reins/e2e/harness"
	"reins/internal/api"
	"reins/internal/secret"
	"reins/internal/transcript"
)

const planted = "perm-planted-0123456789abcdef"

func daemon(t *testing.T, cmd *exec.Cmd) {
	require.NoError(t, cmd.Start())
	t.Cleanup(func() {
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
	})
}

// privateBus gives the workstation a session bus on which nothing starts by itself.
func privateBus(t *testing.T, r *harness.Reins) (bus *dbus.Conn) {
	address := "unix:path=" + filepath.Join(r.Root, "run", "bus")
	config, err := filepath.Abs("../harness/bus.conf")
	require.NoError(t, err)
	r.Env["DBUS_SESSION_BUS_ADDRESS"] = address
	daemon(t, r.Command("dbus-daemon", "--nofork", "--config-file="+config, "--address="+address))
	harness.Until(t, "the bus is up", func() bool { bus, err = dbus.Connect(address); return err == nil })
	t.Cleanup(func() { _ = bus.Close() })
	return bus
}

// keyring starts a real, unlocked gnome-keyring, and returns a function that locks it.
func keyring(t *testing.T, r *harness.Reins) (lock func()) {
	bus := privateBus(t, r)
	cmd := r.Command("gnome-keyring-daemon", "--foreground", "--unlock", "--components=secrets")
	cmd.Stdin = strings.NewReader("test")
	daemon(t, cmd)
	const collection = dbus.ObjectPath("/org/freedesktop/secrets/collection/login")
	harness.Until(t, "the keyring is unlocked", func() bool {
		locked, err := bus.Object("org.freedesktop.secrets", collection).GetProperty("org.freedesktop.Secret.Collection.Locked")
		return err == nil && locked.Value() == false
	})
	return func() {
		service := bus.Object("org.freedesktop.secrets", "/org/freedesktop/secrets")
		require.NoError(t, service.Call("org.freedesktop.Secret.Service.Lock", 0, []dbus.ObjectPath{collection}).Err)
	}
}

// lastEnv is the environment and the arguments of the stand-in's latest process.
func lastEnv(r *harness.Reins) (env, args string) {
	starts := r.JunieLog("argv")
	return starts[len(starts)-1].Get("env").Raw, starts[len(starts)-1].Get("argv").Raw
}

func TestAKeyInTheKeychainReachesOnlyItsAgentAndIsNeverShown(t *testing.T) {
	t.Parallel()
	r := harness.New(t).Switch("LOGGED_OUT", "1")
	keyring(t, r)
	r.Env["ANTHROPIC_API_KEY"] = "another-agents-key"
	require.False(t, listed(r.Serve(), "junie").LoggedIn)
	require.Equal(t, harness.Result{}, r.Pipe(planted+"\r\n", "keys", "set", "JUNIE_API_KEY"))
	r.Restart()

	junie := listed(r, "junie")
	require.True(t, junie.LoggedIn)
	require.Equal(t, "JUNIE_API_KEY", junie.KeyName)
	require.Equal(t, []api.KeyPlace{
		{Name: "JUNIE_API_KEY", Agent: "junie", Place: "keychain"}, {Name: "ANTHROPIC_API_KEY", Agent: "claude", Place: "environment"},
	}, harness.JSON[[]api.KeyPlace](r, "keys", "list"))

	tab := r.NewTab("junie", "--level", "full")
	r.Write("key.sh", "echo $JUNIE_API_KEY")
	tab.Ask("run sh key.sh")
	require.Equal(t, secret.Masked, strings.TrimSpace(tab.Show().Of(transcript.Tool)[0].Output))
	env, args := lastEnv(r)
	require.Contains(t, env, planted)
	require.NotContains(t, env+args, "another-agents-key")
	require.NotContains(t, args, planted)

	r.Write("halves.sh", halves)
	r.Run("agents", "add", "halves", "--", "sh", r.Path("halves.sh"), planted[:12], planted[12:])
	other := r.NewTab("halves")
	require.Equal(t, "It is "+secret.Masked+", and I was given: nothing", other.Ask("Tell me."))

	replies, err := json.Marshal([]any{tab.Show(), other.Show(), junie, r.Run("keys", "list"), r.Run("config", "list")})
	require.NoError(t, err)
	require.NotContains(t, string(replies), planted)
	r.Run("keys", "remove", "JUNIE_API_KEY")
	require.Contains(t, tab.AskFails("say Hello."), "not logged in")
	r.Quit()
	require.Empty(t, filesWith(t, r.Data, planted))
	require.NotContains(t, r.Read(r.Output()), planted)
}

func TestEveryKeyThatJunieReadsIsKeptFromOtherAgents(t *testing.T) {
	t.Parallel()
	r := harness.New(t)
	for _, provider := range []string{"", "OPENAI_", "ANTHROPIC_", "GOOGLE_", "GROK_", "META_", "OPENROUTER_", "LITELLM_"} {
		r.Env["JUNIE_"+provider+"API_KEY"] = planted
	}
	r.Serve().Run("agents", "add", "other", "--", r.Env["JUNIE_BIN"], "--acp=true")
	r.NewTab("other").Ask("say Hello.")
	env, _ := lastEnv(r)
	require.Contains(t, env, "JUNIE_HOME")
	require.NotContains(t, env, planted)
}

// halves is an ACP agent that prints its two arguments as two chunks.
const halves = `
reply() { read -r line; id=${line#*\"id\":}; id=${id%%,*}; }
answer() { echo "{\"jsonrpc\":\"2.0\",\"id\":$id,\"result\":$1}"; }
chunk() { echo "{\"method\":\"session/update\",\"params\":{\"update\":{\"sessionUpdate\":\"agent_message_chunk\",\"content\":{\"text\":\"$1\"}}}}"; }
reply; answer '{"protocolVersion":1}'
reply; answer '{"sessionId":"one"}'
reply; chunk "It is $1"; chunk "$2, and I was given: ${JUNIE_API_KEY:-nothing}"; answer '{"stopReason":"end_turn"}'
read -r line
`

func TestALockedKeychainSaysSo(t *testing.T) {
	t.Parallel()
	r := harness.New(t).Switch("LOGGED_OUT", "1")
	lock := keyring(t, r)
	require.Zero(t, r.Serve().Pipe(planted, "keys", "set", "JUNIE_API_KEY").Code)
	lock()
	require.Contains(t, r.NewTab("junie").AskFails("say Hello."), "keychain is locked; unlock it")
	require.Contains(t, listed(r, "junie").Login.Problem, "unlock it")
	require.Contains(t, r.Pipe(planted, "keys", "set", "JUNIE_META_API_KEY").Stderr, "unlock it")
	require.False(t, r.Exists(r.Data+"/reins.env"))
}

// silentKeychain stands for a keyring whose prompt nobody answers.
type silentKeychain struct{ testEnded <-chan struct{} }

func (k silentKeychain) OpenSession(string, dbus.Variant) *dbus.Error {
	<-k.testEnded
	return nil
}

func TestAKeychainThatNeverAnswersHangsNothing(t *testing.T) {
	t.Parallel()
	r := harness.New(t)
	bus := privateBus(t, r)
	require.NoError(t, bus.Export(silentKeychain{t.Context().Done()}, "/org/freedesktop/secrets", "org.freedesktop.Secret.Service"))
	_, err := bus.RequestName("org.freedesktop.secrets", 0)
	require.NoError(t, err)
	r.Serve()
	for range 2 {
		require.Contains(t, r.Pipe(planted, "keys", "set", "JUNIE_API_KEY").Stderr, "unlock it")
	}
	require.Equal(t, "Hello.", r.NewTab("junie").Ask("say Hello."))
}

// promptingKeychain stands for a keyring that prompts before it saves, and never saves.
type promptingKeychain struct{ onPrompt func() }

const prompt = dbus.ObjectPath("/prompt")

func (promptingKeychain) OpenSession(string, dbus.Variant) (dbus.Variant, dbus.ObjectPath, *dbus.Error) {
	return dbus.MakeVariant(""), "/session", nil
}

func (promptingKeychain) Unlock(paths []dbus.ObjectPath) ([]dbus.ObjectPath, dbus.ObjectPath, *dbus.Error) {
	return paths, "/", nil
}

func (promptingKeychain) CreateItem(map[string]dbus.Variant, ss.Secret, bool) (_, _ dbus.ObjectPath, _ *dbus.Error) {
	return "/", prompt, nil
}

func (promptingKeychain) SearchItems(map[string]string) ([]dbus.ObjectPath, *dbus.Error) {
	return nil, nil
}

func (k promptingKeychain) Prompt(string) *dbus.Error {
	k.onPrompt()
	return nil
}

func TestAKeyIsNotSavedIfThePromptIsDismissedOrBreaks(t *testing.T) {
	t.Parallel()
	for name, result := range map[string][]any{"dismissed": {true, dbus.MakeVariant("")}, "broken": nil} {
		t.Run(name, func(t *testing.T) {
			r := harness.New(t)
			bus := privateBus(t, r)
			service := promptingKeychain{func() { _ = bus.Emit(prompt, "org.freedesktop.Secret.Prompt.Completed", result...) }}
			for part, path := range map[string]dbus.ObjectPath{
				"Service": "/org/freedesktop/secrets", "Collection": "/org/freedesktop/secrets/aliases/default", "Prompt": prompt,
			} {
				require.NoError(t, bus.Export(service, path, "org.freedesktop.Secret."+part))
			}
			_, err := bus.RequestName("org.freedesktop.secrets", 0)
			require.NoError(t, err)
			require.Regexp(t, "did not take the change|broke off|is locked", r.Serve().Pipe(planted, "keys", "set", "JUNIE_API_KEY").Stderr)
			require.Empty(t, harness.JSON[[]api.KeyPlace](r, "keys", "list"))
		})
	}
}

func TestWithNoKeychainTheFileIsOfferedAndNeedsNoRestart(t *testing.T) {
	t.Parallel()
	r := harness.New(t).Switch("LOGGED_OUT", "1")
	privateBus(t, r)
	file := r.Serve().Data + "/reins.env"
	refused := r.Pipe(planted, "keys", "set", "JUNIE_API_KEY")
	require.Equal(t, 1, refused.Code)
	require.Contains(t, refused.Stderr, "no keychain; the key can go in reins.env")
	require.False(t, r.Exists(file))

	require.Zero(t, r.Pipe(planted, "keys", "set", "--file", "JUNIE_API_KEY").Code)
	info, err := os.Stat(file)
	require.NoError(t, err)
	require.Equal(t, os.FileMode(0o600), info.Mode())
	tab := r.NewTab("junie")
	require.Equal(t, "Hello.", tab.Ask("say Hello."))

	r.Write(file, "\uFEFFexport JUNIE_GROK_API_KEY=\"by-hand-0123456789\"\r\nEXTRA=setting\r\n")
	require.Equal(t, "JUNIE_GROK_API_KEY", listed(r, "junie").KeyName)
	tab.Ask("say Hello.")
	env, _ := lastEnv(r)
	require.Regexp(t, `by-hand-0123456789"`, env)
	require.Regexp(t, `EXTRA\W+setting"`, env)
	require.NotContains(t, env, planted)

	r.Write(file, planted+"\n")
	require.Contains(t, tab.AskFails("say Hello."), "line 1 of "+file)
	require.Contains(t, listed(r, "junie").Login.Problem, "line 1 of")
}

func TestBadKeysAreRefusedWithoutBeingRepeated(t *testing.T) {
	t.Parallel()
	r := harness.Start(t)
	for input, complaint := range map[string]string{
		"\n": "empty", planted + " more": "only the key", "JUNIE_API_KEY=" + planted: "only the key", strings.Repeat(planted, 9999): "at most",
	} {
		stderr := r.Pipe(input, "keys", "set", "--file", "JUNIE_API_KEY").Stderr
		require.Contains(t, stderr, complaint)
		require.NotContains(t, stderr, planted)
	}
	require.Contains(t, r.Pipe(planted, "keys", "set", "--file", "PATH").Stderr, "use one of: ")
	require.Contains(t, r.Fail("keys", "remove", "JUNIE_API_KEY"), "is not set")
}

func TestAKeyOverridesASubscriptionOnlyIfAsked(t *testing.T) {
	t.Parallel()
	r := harness.New(t)
	r.Env["JUNIE_API_KEY"], r.Env["JUNIE_GROK_API_KEY"] = planted, "adds-models-only"
	tab := r.Serve().NewTab("junie")
	tab.Ask("say Hello.")
	env, _ := lastEnv(r)
	require.NotContains(t, env, planted)
	require.Contains(t, env, "adds-models-only")
	require.True(t, listed(r, "junie").Login.Contested)

	r.Run("config", "set", "agentKey.junie", "true")
	tab.Ask("say Hello.")
	env, _ = lastEnv(r)
	require.Contains(t, env, planted)
}

func TestAProviderOfTheUsersIsNoLoginAndStillGetsItsKey(t *testing.T) {
	t.Parallel()
	for id, c := range map[string]struct{ key, text string }{
		"copilot": {"COPILOT_PROVIDER_API_KEY", "using COPILOT_PROVIDER_API_KEY"},
		"claude":  {"ANTHROPIC_API_KEY", "using ANTHROPIC_API_KEY"},
		"gemini":  {"GEMINI_API_KEY", "using GEMINI_API_KEY"},
		"codex":   {"SCRIPTED_KEY", "using your own provider"},
	} {
		t.Run(id, func(t *testing.T) {
			r := harness.New(t, id)
			r.Env[c.key] = planted
			agent := listed(r.Serve(), id)
			require.Equal(t, c.text, agent.Login.Text)
			require.True(t, agent.LoggedIn)
			require.False(t, agent.Login.Account, "there is nothing to log out of")
			r.NewTab(id).Ask("say Hello.")
			require.Contains(t, fmt.Sprint(r.Model.Requests()), planted)
		})
	}
}
