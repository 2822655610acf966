//go:build !windows

package proc

// Parent returns the id of a process's parent, or 0 if that cannot be told.
func Parent(pid int) int {
	found, _ := lookUp(pid)
	return found.parent
}
