package e2e

import (
	"encoding/json"
	"fmt"
	"net"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"reins/app/doctor"
	"reins/e2e/harness"
	"reins/internal/api"
)

func findings(t *testing.T, r *harness.Reins) (byName map[string]string, exit int) {
	t.Helper()
	result := r.Pipe("", "doctor", "--json")
	var list []doctor.Finding
	require.NoError(t, json.Unmarshal([]byte(result.Stdout), &list), result.Stderr)
	byName = map[string]string{}
	for _, finding := range list {
		byName[finding.Name] += finding.Status + ": " + finding.Detail + "\n"
	}
	return byName, result.Code
}

func TestDoctorWorksWithAndWithoutTheApp(t *testing.T) {
	t.Parallel()
	r := harness.New(t)
	found, exit := findings(t, r)
	require.Zero(t, exit, found)
	require.Contains(t, found["Reins"], "not running")
	require.Regexp(t, `^ok: \d+\.\d+ at .*logged in`, found["Junie"])
	require.Contains(t, found["Keychain"], "warn: this workstation has no keychain")
	require.Contains(t, found["Certificate"], "none yet")

	r.Serve().Run("pair", "--json")
	found, exit = findings(t, r)
	require.Zero(t, exit, found)
	require.Contains(t, found["Reins"], "running on "+r.URL)
	require.Contains(t, found["Certificate"], "ok: valid until")
}

func TestDoctorExplainsWhatKeepsAPhoneOut(t *testing.T) {
	t.Parallel()
	r := harness.New(t)
	r.Write(filepath.Join(r.Bin, "firewall-cmd"), "#!/bin/sh\necho running\n")
	require.NoError(t, os.Chmod(filepath.Join(r.Bin, "firewall-cmd"), 0o700))
	found, _ := findings(t, r)
	require.Regexp(t, "^warn: .* is on; .*7443/tcp", found["Firewall"])

	r.Serve("--phone-addr", "127.0.0.1:0")
	phone, err := harness.FollowLink(t, phoneClient(t, r), harness.JSON[api.Pairing](r, "pair").URL)
	require.NoError(t, err)
	address, err := url.Parse(phone.Base)
	require.NoError(t, err)
	found, _ = findings(t, r)
	require.Contains(t, found["Phone port"], "ok: open")
	require.Regexp(t, "^ok: .*"+address.Port()+"/tcp", found["Firewall"])

	r.Quit()
	if taken, err := net.Listen("tcp4", address.Host); err == nil { // otherwise another test has it
		defer taken.Close()
		found, _ = findings(t, r)
		require.Contains(t, found["Phone port"], "fail: another program has port "+address.Port())
	}
}

func TestDoctorNamesWhatIsBroken(t *testing.T) {
	t.Parallel()
	r := harness.New(t).Switch("LOGGED_OUT", "1")
	if taken, err := net.Listen("tcp", "127.0.0.1:7345"); err == nil { // otherwise another test has it
		defer taken.Close()
		found, _ := findings(t, r)
		require.Contains(t, found["Reins"], "its port 7345 is taken")
	}
	r.Write(filepath.Join(r.JunieHome, "allowlist.json"), `{"rules": {"executables": []}}`)
	r.Write(filepath.Join(r.Data, "certs", "authority.pem"), "junk")
	found, exit := findings(t, r)
	require.Equal(t, 1, exit)
	require.Contains(t, found["Junie's files"], "fail: Junie would reject")
	require.Contains(t, found["Certificate"], "damaged")
	require.Contains(t, found["Junie"], "run `reins login junie`")

	r.Write(filepath.Join(r.Data, "reins.db"), strings.Repeat("junk", 1000))
	found, exit = findings(t, r)
	require.Equal(t, 1, exit)
	require.Contains(t, found["Data folder"], "fail: ")
}

// answers runs the checks of Junie, and returns what each found.
func answers(t *testing.T, r *harness.Reins, stdin string, flags ...string) (found []string, notice string) {
	t.Helper()
	result := r.Pipe(stdin, append([]string{"doctor", "--agent", "junie", "--json"}, flags...)...)
	require.Zero(t, result.Code, result.Stderr+result.Stdout)
	var report doctor.JunieReport
	require.NoError(t, json.Unmarshal([]byte(result.Stdout), &report))
	require.JSONEq(t, result.Stdout, r.Read(filepath.Join(r.Data, "junie-report.json")))
	for _, check := range report.Checks {
		found = append(found, check.Status+": "+check.Answer)
	}
	return found, result.Stderr
}

func TestDoctorTellsJuniesBehavioursApart(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		switches map[string]string
		want     []string
	}{
		"one way": {map[string]string{"LOGS_EFFORT": "1"}, []string{
			"In the log file.", "this account has models", "changes are empty, though a file was written. Resuming with the task on stdin works",
			"Only the TaskState", "Yes: ", "a plan update follows", "No: set to low",
		}},
		"the other way": {
			map[string]string{"LINK": "stderr", "STREAM_HAS_CHANGES": "1", "STEER_ENDS_ON_WIRE": "1", "SHARED_BRAVE": "1", "PLAN_IS_PROSE": "1", "LIVE_EFFORT": "1", "LOGS_EFFORT": "1"},
			[]string{"In stderr.", "skipped", "lists its changes", "state_update", ": No: |Probably not", "no review", "Yes: "},
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := harness.New(t)
			for name, value := range c.switches {
				r.Env["JUNIE_STANDIN_"+name] = value // the login check has a Junie home of its own
			}
			settings := filepath.Join(r.JunieHome, "settings.json")
			r.Write(settings, `{"braveMode": "on"}`)
			found, _ := answers(t, r, "y\n")
			for i, want := range c.want {
				require.Regexp(t, want, found[i])
			}
			require.Regexp(t, `"braveMode": ?"on"`, r.Read(settings))
		})
	}
}

func TestDoctorSpendsNothingUnaskedAndReportsNoSecrets(t *testing.T) {
	t.Parallel()
	r := harness.New(t).Switch("NO_SUBSCRIPTION", "failure")
	found, notice := answers(t, r, "")
	require.Contains(t, notice, "(costs tokens, 2 short turns)")
	require.Contains(t, found[1], "It ends as cancelled")
	for _, answer := range found[2:] {
		require.Contains(t, answer, "skipped: it costs tokens")
	}
	require.Len(t, r.JunieFrames("session/prompt"), 1, "only the prompt that has no model to reach")
	report := r.Read(filepath.Join(r.Data, "junie-report.json"))
	require.Contains(t, report, "No active JetBrains AI subscription")
	for _, private := range []string{"cli-auth?", "@", r.Home} {
		require.NotContains(t, report, private)
	}
}

func TestDoctorLeavesBraveModeAloneBesideTheApp(t *testing.T) {
	t.Parallel()
	r := harness.Start(t)
	found, _ := answers(t, r, "", "--yes")
	require.Contains(t, found[4], "quit Reins to run it")
	require.Contains(t, found[6], "Unclear", "with no evidence there is no verdict")
	require.NotContains(t, fmt.Sprint(r.JunieFrames("session/set_config_option")), "brave_mode")
}
