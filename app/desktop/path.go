package desktop

import (
	"os"

	"reins/internal/proc"
)

func onPath() bool {
	_, err := proc.LoginEnv().LookPath("reins")
	return err == nil
}

// PutOnPath makes this program the reins command, and says what is left for the user to do.
func PutOnPath() (string, error) {
	if onPath() {
		return "reins already works in a terminal.", nil
	}
	self, err := os.Executable()
	if err != nil {
		return "", err
	}
	return linkCommand(self)
}
