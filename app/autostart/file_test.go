//go:build unix

package autostart

import (
	"encoding/xml"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestTheToggle(t *testing.T) {
	t.Setenv("HOME", t.TempDir())
	t.Setenv("XDG_CONFIG_HOME", "")
	require.False(t, Enabled())
	for _, on := range []bool{false, true, true, false} {
		require.NoError(t, Set(on, "data"))
		require.Equal(t, on, Enabled())
	}
}

func TestAwkwardPathsStayWhole(t *testing.T) {
	const program, data = `/My Apps (x)/100%/reins`, `/a&b/"$c"`
	require.Contains(t, desktopEntry(program, data), `Exec=env "REINS_HOME=/a&b/\\"\\$c\\"" "/My Apps (x)/100%%/reins"`+"\n")
	var plist struct {
		Strings []string `xml:"dict>string"`
		Home    string   `xml:"dict>dict>string"`
	}
	require.NoError(t, xml.Unmarshal([]byte(launchAgent(program, data)), &plist))
	require.Equal(t, []string{"reins", program}, plist.Strings)
	require.Equal(t, data, plist.Home)
}
