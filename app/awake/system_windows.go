package awake

import (
	"runtime"
	"unsafe"

	"golang.org/x/sys/windows"

	"reins/internal/proc"
)

const continuous, systemRequired = 0x80000000, 0x1 // ES_CONTINUOUS, ES_SYSTEM_REQUIRED

func kernel(name string) *windows.LazyProc {
	return windows.NewLazySystemDLL("kernel32.dll").NewProc(name)
}

// inhibit sets a state that belongs to a thread, so the calling goroutine keeps its thread until it releases.
func inhibit(*proc.Supervisor) (func(), error) {
	setState := kernel("SetThreadExecutionState")
	runtime.LockOSThread()
	if previous, _, err := setState.Call(continuous | systemRequired); previous == 0 {
		runtime.UnlockOSThread()
		return nil, err
	}
	return func() {
		_, _, _ = setState.Call(continuous)
		runtime.UnlockOSThread()
	}, nil
}

func onMains() bool {
	var status struct { // SYSTEM_POWER_STATUS
		line, _, _, _ byte
		_, _          uint32
	}
	ok, _, _ := kernel("GetSystemPowerStatus").Call(uintptr(unsafe.Pointer(&status)))
	return ok != 0 && status.line == 1
}
