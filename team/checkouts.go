package team

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"reins/internal/fault"
	"reins/internal/workspace"
	"reins/internal/workspace/git"
	"reins/team/ledger"
)

const (
	// rootWait is how long an agent waits for git to name its repository. A long history takes
	// seconds; edits in the same checkout are checked meanwhile.
	rootWait = 500 * time.Millisecond
	// rootRetry spaces the asking in a repository that has no commit yet.
	rootRetry = 5 * time.Second
)

// checkouts finds the working tree that a folder is in, and tells the ledger its repository.
type checkouts struct {
	ledger *ledger.Ledger

	mu    sync.Mutex
	known map[string]*checkout
}

type checkout struct {
	marker os.FileInfo // its .git, which is another file once the folder is another repository
	asked  time.Time
	// done closes once root is set, or known to be missing.
	done chan struct{}
	root string
}

// topOf returns the top of the working tree that holds dir. Outside git it is dir itself, with no marker.
func topOf(dir string) (string, os.FileInfo) {
	for top := dir; ; top = filepath.Dir(top) {
		if marker, err := os.Stat(filepath.Join(top, ".git")); err == nil {
			return top, marker
		}
		if filepath.Dir(top) == top {
			return dir, nil
		}
	}
}

// open is find for a folder as someone has named it. It also returns the folder's real path.
func (c *checkouts) open(dir string) (folder, top string, err error) {
	if folder, err = workspace.Folder(dir); err != nil {
		return "", "", err
	}
	return folder, c.find(folder), nil
}

// find returns the checkout of a real folder.
func (c *checkouts) find(dir string) string {
	top, marker := topOf(dir)
	if marker != nil {
		known := c.identify(top, marker)
		select {
		case <-known.done:
		case <-time.After(time.Until(known.asked.Add(rootWait))):
		}
	}
	return top
}

func (c *checkouts) identify(top string, marker os.FileInfo) *checkout {
	c.mu.Lock()
	defer c.mu.Unlock()
	if known := c.known[top]; known != nil && os.SameFile(known.marker, marker) && !known.overdue() {
		return known
	}
	fresh := &checkout{marker: marker, asked: time.Now(), done: make(chan struct{})}
	c.known[top] = fresh
	go func() {
		defer close(fresh.done)
		fresh.root, _ = rootOf(context.Background(), top) // with none, the checkout is a team of its own
		c.ledger.Identify(top, fresh.root)
	}()
	return fresh
}

func (c *checkout) overdue() bool {
	select {
	case <-c.done:
		return c.root == "" && time.Since(c.asked) > rootRetry
	default:
		return false
	}
}

// rootOf follows first parents only, so that merging an unrelated history leaves the root as it was.
func rootOf(ctx context.Context, top string) (string, error) {
	root, err := git.Repo{Dir: top}.Line(ctx, "rev-list", "--max-parents=0", "--first-parent", "HEAD", "--")
	return strings.TrimSpace(root), err
}

// Repository returns the checkout that holds dir, and the root commit by which other machines know it.
func (s *Service) Repository(ctx context.Context, dir string) (top, root string, err error) {
	if _, top, err = s.checkouts.open(dir); err != nil {
		return "", "", err
	}
	if root, err = rootOf(ctx, top); err != nil {
		return "", "", fault.Invalid("teammates know a repository by its first commit, and %s has none; run this in a git repository with a commit (%w)", top, err)
	}
	s.Ledger.Identify(top, root)
	return top, root, nil
}
