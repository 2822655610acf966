package proc

import (
	"os"
	"os/exec"
	"strings"
	"sync"
	"unicode/utf16"
	"unsafe"

	"golang.org/x/sys/windows"
)

// UserShell returns the command for an interactive shell.
func UserShell(env Env) Command {
	return Command{Path: "powershell", Args: []string{"-NoLogo"}, Env: env}
}

// console is a ConPTY. Closing it ends its programs and then its output.
type console struct {
	*os.File // the keys
	mu       sync.Mutex
	handle   windows.Handle // 0 once closed
}

func (c *console) resize(size Size) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.handle == 0 {
		return os.ErrClosed
	}
	return windows.ResizePseudoConsole(c.handle, size.coord())
}

func (c *console) Close() error {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.handle != 0 {
		windows.ClosePseudoConsole(c.handle)
		c.handle = 0
	}
	return c.File.Close()
}

func (s Size) coord() windows.Coord { return windows.Coord{X: int16(s.Cols), Y: int16(s.Rows)} }

func startOnTerminal(cmd *exec.Cmd, _ string, size Size) (*Terminal, error) {
	ours, theirs, err := stdioPipes()
	if err != nil {
		return nil, err
	}
	defer closeAll(append(theirs, ours[2]))
	c := &console{File: ours[0]}
	err = windows.CreatePseudoConsole(size.coord(), windows.Handle(theirs[0].Fd()), windows.Handle(theirs[1].Fd()), 0, &c.handle)
	var leader *os.Process
	if err == nil {
		leader, err = createSuspended(cmd, c.handle)
	}
	if err == nil {
		var t *tree
		if t, err = adopt(leader.Pid); err == nil {
			return &Terminal{newProcess(leader, t, c, ours[1]), c.resize}, nil
		}
		_ = leader.Kill()
	}
	_ = ours[1].Close()
	_ = c.Close()
	return nil, err
}

// createSuspended calls CreateProcess itself, since os/exec cannot attach a pseudo-console.
func createSuspended(cmd *exec.Cmd, pseudoConsole windows.Handle) (*os.Process, error) {
	program, line, err := commandLine(cmd)
	if err != nil {
		return nil, err
	}
	var texts [3]*uint16
	for i, text := range []string{program, line, cmd.Dir} {
		if text == "" {
			continue
		}
		if texts[i], err = windows.UTF16PtrFromString(text); err != nil {
			return nil, err
		}
	}
	attributes, err := windows.NewProcThreadAttributeList(1)
	if err != nil {
		return nil, err
	}
	defer attributes.Delete()
	// This attribute takes the handle itself in place of a pointer to it.
	value := *(*unsafe.Pointer)(unsafe.Pointer(&pseudoConsole))
	if err := attributes.Update(windows.PROC_THREAD_ATTRIBUTE_PSEUDOCONSOLE, value, unsafe.Sizeof(pseudoConsole)); err != nil {
		return nil, err
	}
	startup := windows.StartupInfoEx{ProcThreadAttributeList: attributes.List()}
	startup.Cb, startup.Flags = uint32(unsafe.Sizeof(startup)), windows.STARTF_USESTDHANDLES
	env := utf16.Encode([]rune(strings.Join(cmd.Env, "\x00") + "\x00\x00"))
	const flags = windows.EXTENDED_STARTUPINFO_PRESENT | windows.CREATE_UNICODE_ENVIRONMENT | windows.CREATE_SUSPENDED
	var info windows.ProcessInformation
	if err := windows.CreateProcess(texts[0], texts[1], nil, nil, false, flags, &env[0], texts[2], &startup.StartupInfo, &info); err != nil {
		return nil, err
	}
	defer windows.CloseHandle(info.Thread)
	defer windows.CloseHandle(info.Process)
	return os.FindProcess(int(info.ProcessId))
}
