// Package files reads what Junie keeps on disk. None of its session formats is a public
// contract, so the readers pass over whatever they do not know.
package files

import (
	"cmp"
	"path/filepath"
	"runtime"

	"reins/internal/proc"
)

// Home returns the Junie home of a process started with env.
func Home(env proc.Env) string {
	user := "HOME"
	if runtime.GOOS == "windows" {
		user = "USERPROFILE"
	}
	return filepath.Clean(cmp.Or(env.Get("JUNIE_HOME"), filepath.Join(env.Get(user), ".junie")))
}
