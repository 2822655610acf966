//go:build unix

package proc

import (
	"bytes"
	"crypto/rand"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"
)

const (
	// markPrefix starts the name of a variable that a tree's processes inherit. It finds those that left the
	// session and lost their parent. Each tree has its own name, so a Reins inside a tree keeps the outer mark.
	markPrefix = "REINS_TREE_"
	// endPoll is how often an ending tree is looked at: the system tells only a parent about an exit.
	endPoll = 20 * time.Millisecond
	// killPatience bounds the wait for a process that even SIGKILL cannot end, such as one stuck on a dead mount.
	killPatience = 3 * time.Second
)

// identity names one process for good: ids are reused, but not with the same start time.
type identity struct {
	Pid   int   `json:"pid"`
	Start int64 `json:"start"`
}

type entry struct {
	identity
	parent, session int
}

// treeNote is what is kept on disk about a running tree.
type treeNote struct {
	Leader identity `json:"leader"`
	Boot   string   `json:"boot"`
}

type tree struct {
	leader   identity
	notePath string // its last element is the tree's mark

	mu sync.Mutex
	// ownsSession says that the session with the leader's id is known to be ours, and not a later one's.
	ownsSession bool
	seen        map[identity]bool
}

func startTree(cmd *exec.Cmd, dir string) (*tree, error) {
	mark := markPrefix + rand.Text()
	cmd.Env = append(slices.Clip(cmd.Env), mark+"=1")
	if cmd.SysProcAttr == nil {
		cmd.SysProcAttr = &syscall.SysProcAttr{}
	}
	cmd.SysProcAttr.Setsid = true
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	leader, _ := lookUp(cmd.Process.Pid)
	leader.Pid = cmd.Process.Pid
	t := &tree{leader: leader.identity, notePath: filepath.Join(dir, mark), ownsSession: true}
	note, err := json.Marshal(treeNote{Leader: t.leader, Boot: bootID()})
	if err == nil {
		err = os.WriteFile(t.notePath, note, 0o600)
	}
	if err != nil {
		t.end(0)
		_ = cmd.Wait()
		return nil, err
	}
	return t, nil
}

func endLeftovers(dir string) error {
	files, err := os.ReadDir(dir)
	for _, file := range files {
		if !strings.HasPrefix(file.Name(), markPrefix) {
			continue
		}
		t := &tree{notePath: filepath.Join(dir, file.Name())}
		var note treeNote
		data, _ := os.ReadFile(t.notePath)
		if json.Unmarshal(data, &note) == nil && note.Boot == bootID() {
			t.leader = note.Leader
			now, alive := lookUp(note.Leader.Pid)
			t.ownsSession = alive && now.identity == note.Leader
			t.end(0)
		}
		t.release()
	}
	return err
}

// survey returns the ids of the tree's live processes, and remembers them in case they later lose their parent.
func (t *tree) survey() []int {
	t.mu.Lock()
	defer t.mu.Unlock()
	mark := []byte(filepath.Base(t.notePath) + "=")
	children := map[int][]entry{}
	var found []entry
	if now, alive := lookUp(t.leader.Pid); alive && now.identity != t.leader {
		t.ownsSession = false
	}
	for _, e := range processTable() {
		if e.Start < t.leader.Start || e.Pid == os.Getpid() {
			continue
		}
		if t.seen[e.identity] || t.ownsSession && e.session == t.leader.Pid || bytes.Contains(environment(e.Pid), mark) {
			found = append(found, e)
		} else {
			children[e.parent] = append(children[e.parent], e)
		}
	}
	t.seen = map[identity]bool{}
	var pids []int
	for i := 0; i < len(found); i++ {
		t.seen[found[i].identity] = true
		pids = append(pids, found[i].Pid)
		found = append(found, children[found[i].Pid]...)
	}
	return pids
}

func (t *tree) descendants() int {
	return len(slices.DeleteFunc(t.survey(), func(pid int) bool { return pid == t.leader.Pid }))
}

// end asks every process to exit, and after grace kills them until none is left.
func (t *tree) end(grace time.Duration) {
	pids := t.survey()
	signalAll(pids, syscall.SIGTERM)
	for start := time.Now(); len(pids) > 0 && time.Since(start) < grace+killPatience; pids = t.survey() {
		if time.Since(start) >= grace {
			signalAll(pids, syscall.SIGKILL)
		}
		time.Sleep(endPoll)
	}
}

func (t *tree) release() {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.ownsSession = false
	_ = os.Remove(t.notePath)
}

func signalAll(pids []int, signal syscall.Signal) {
	for _, pid := range pids {
		_ = syscall.Kill(pid, signal)
	}
}
