//go:build linux

package engines

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"reins/e2e/harness"
	"reins/internal/api"
)

// The tests have a network of their own, so fixed ports are free.
const webKitPort, marionettePort = "4444", "2828"

func dial(t *testing.T, port string) (conn net.Conn) {
	harness.Until(t, "the driver listens", func() bool {
		conn, _ = net.Dial("tcp", "127.0.0.1:"+port)
		return conn != nil
	})
	t.Cleanup(func() { _ = conn.Close() })
	return conn
}

// openWebKit starts WebKitGTK, the nearest thing to Safari that Linux has.
func openWebKit(t *testing.T, r *harness.Reins) browser {
	// With only the abstract socket, the display belongs to this network namespace.
	display := r.Command("Xvfb", "-displayfd", "1", "-nolisten", "unix", "-screen", "0", "1024x900x24")
	numbers, err := display.StdoutPipe()
	require.NoError(t, err)
	startGroup(t, display)
	var number int
	_, err = fmt.Fscan(numbers, &number)
	require.NoError(t, err)

	driver := r.Command("WebKitWebDriver", "--port="+webKitPort)
	driver.Env = append(driver.Env, fmt.Sprint("DISPLAY=:", number), "WEBKIT_DISABLE_COMPOSITING_MODE=1")
	startGroup(t, driver)
	require.NoError(t, dial(t, webKitPort).Close())
	client := &api.Client{HTTP: http.DefaultClient, Base: "http://127.0.0.1:" + webKitPort + "/session"}
	post := func(path string, params object) (gjson.Result, error) {
		reply, err := api.Call[json.RawMessage](t.Context(), client, http.MethodPost, path, params)
		return gjson.GetBytes(reply, "value"), err
	}
	programs, _ := filepath.Glob("/usr/lib/*/webkit2gtk-4.1/MiniBrowser")
	require.NotEmpty(t, programs, "install webkit2gtk-driver")
	session, err := post("", object{"capabilities": object{"alwaysMatch": object{
		"acceptInsecureCerts":      true,
		"webkitgtk:browserOptions": object{"binary": programs[0], "args": []string{"--automation"}},
	}}})
	require.NoError(t, err)
	return func(c command) (gjson.Result, error) {
		return post("/"+session.Get("sessionId").Str+"/"+c.path, c.params)
	}
}

// openFirefox speaks Marionette, which carries WebDriver's commands with no driver in between.
func openFirefox(t *testing.T, r *harness.Reins) browser {
	startGroup(t, r.Command("firefox-esr", "--headless", "--marionette", "--no-remote", "--profile", r.Env["TMPDIR"]))
	conn := dial(t, marionettePort)
	input := bufio.NewReader(conn)
	receive := func() gjson.Result {
		var size int
		_, err := fmt.Fscanf(input, "%d:", &size)
		require.NoError(t, err)
		message := make([]byte, size)
		_, err = io.ReadFull(input, message)
		require.NoError(t, err)
		return gjson.ParseBytes(message)
	}
	receive()
	run := func(c command) (gjson.Result, error) {
		message, err := json.Marshal([]any{0, 1, "WebDriver:" + c.name, c.params})
		require.NoError(t, err)
		fmt.Fprintf(conn, "%d:%s", len(message), message)
		reply := receive()
		if failure := reply.Get("2"); failure.IsObject() {
			return failure, errors.New(failure.Get("message").Str)
		}
		return reply.Get("3.value"), nil
	}
	_, err := run(command{name: "NewSession", params: object{"acceptInsecureCerts": true}})
	require.NoError(t, err)
	return run
}
