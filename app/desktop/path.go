package desktop

import (
	"os"

	"reins/internal/proc"
)

// OnPath reports whether a terminal finds a reins command.
func OnPath() bool {
	_, err := proc.LoginEnv().LookPath("reins")
	return err == nil
}

// PutOnPath makes this program the reins command, and says what is left for the user to do.
func PutOnPath() (string, error) {
	self, err := os.Executable()
	if err != nil {
		return "", err
	}
	return linkCommand(self)
}
