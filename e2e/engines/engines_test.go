//go:build linux

// Package engines takes the phone's main path through WebKit and Firefox.
// Playwright drives only its own builds of those, so this speaks WebDriver.
package engines

import (
	"os/exec"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"reins/e2e/harness"
	"reins/internal/api"
)

func TestMain(m *testing.M) { harness.Main(m) }

type object = map[string]any

// command is one WebDriver command, by its path over HTTP and its name in Firefox's own protocol.
type command struct {
	path, name string
	params     object
}

// browser runs a command in an open session.
type browser func(command) (gjson.Result, error)

// on waits until an element exists and, if there is an action, has taken it.
func (b browser) on(t *testing.T, xpath string, action command) {
	t.Helper()
	harness.Until(t, xpath+" is ready", func() bool {
		found, err := b(command{"element", "FindElement", object{"using": "xpath", "value": xpath}})
		if err != nil || action.name == "" {
			return err == nil
		}
		id := found.Get("element-*").Str
		action.params["id"] = id
		_, err = b(command{"element/" + id + "/" + action.path, action.name, action.params})
		return err == nil
	})
}

func (b browser) see(t *testing.T, xpath string) { b.on(t, xpath, command{}) }

func (b browser) click(t *testing.T, xpath string) {
	b.on(t, xpath, command{"click", "ElementClick", object{}})
}

// startGroup runs a program until the test ends, with all its children.
func startGroup(t *testing.T, cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	require.NoError(t, cmd.Start())
	t.Cleanup(func() { _, _ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL), cmd.Wait() })
}

func TestPairSendAndApprove(t *testing.T) {
	for name, open := range map[string]func(*testing.T, *harness.Reins) browser{"WebKit": openWebKit, "Firefox": openFirefox} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := harness.Start(t)
			// So long a reply travels compressed.
			r.NewTab("junie", "--level", "ask").Ask("say " + strings.Repeat("été ", 4000) + "**Ready.**")
			b := open(t, r)

			_, err := b(command{"url", "Navigate", object{"url": harness.JSON[api.Pairing](r, "pair").URL}})
			require.NoError(t, err)
			b.click(t, `//a[contains(@class,"tab-row")]`)
			b.see(t, `//*[@data-kind="reply"][contains(.,"été été")]//strong[.="Ready."]`)
			require.Len(t, harness.JSON[[]api.Device](r, "devices", "list"), 1)

			b.on(t, `//*[@id="message"]`, command{"value", "ElementSendKeys", object{"text": "run touch approved && echo $((6*7))"}})
			b.click(t, `//*[@id="send"][not(@disabled)]`)
			const allow = `//*[@data-kind="approval"]//fieldset[not(@disabled)]//button[.="Allow"]`
			b.see(t, allow)
			require.False(t, r.Exists("approved"))
			b.click(t, allow)
			b.see(t, `//*[@data-kind="tool"][@data-status="done"][contains(.,"42")]`)
			require.True(t, r.Exists("approved"))
		})
	}
}
