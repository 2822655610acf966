package history

import (
	"context"
	"log/slog"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"time"

	"github.com/fsnotify/fsnotify"

	"reins/agents/junie/files"
	"reins/agents/junie/files/ide"
	"reins/internal/api"
	"reins/internal/notify"
	"reins/internal/proc"
	"reins/internal/settings"
	"reins/internal/workspace"
)

const modeKey, cliKey, ideKey = "historyImport", "historyImport.cli", "historyImport.ide"

// settle is how long a follower lets events gather: Junie writes dozens of lines for each step.
// It also keeps the first import clear of Reins's start.
const settle = 2 * time.Second

// Follower imports by itself, as far as the user's settings allow.
type Follower struct {
	archive  *Archive
	settings *settings.Settings
	chosen   notify.Signal
}

// NewFollower defines the settings for imports. Nothing is imported until the user changes them.
func NewFollower(archive *Archive, config *settings.Settings) *Follower {
	f := &Follower{archive: archive, settings: config}
	changed, switches := func(string) { f.chosen.Notify() }, []string{"true", "false"}
	config.Define(settings.Definition{
		Key: modeKey, Default: "off", Choices: []string{"auto", "custom", "off"}, Changed: changed,
		Help: "Whether History follows Junie's files: every source, the chosen ones, or none",
	})
	config.Define(settings.Definition{Key: cliKey, Default: "true", Choices: switches, Changed: changed, Help: "With custom imports, follow Junie's terminal sessions"})
	config.Define(settings.Definition{Key: ideKey, Default: "true", Choices: switches, Changed: changed, Help: "With custom imports, follow Junie's IDE tasks"})
	return f
}

// source returns what to follow, or "" for nothing.
func (f *Follower) source() string {
	mode := f.settings.Get(modeKey)
	wants := func(key string) bool { return mode == "auto" || mode == "custom" && f.settings.Get(key) == "true" }
	switch cli, ide := wants(cliKey), wants(ideKey); {
	case cli && ide:
		return "junie"
	case cli:
		return api.SourceCLI
	case ide:
		return api.SourceIDE
	}
	return ""
}

// Run blocks until ctx ends. It sleeps while no file changes.
func (f *Follower) Run(ctx context.Context) {
	for wait := settle; ctx.Err() == nil; wait = 0 {
		chosen := f.chosen.Next()
		following, stop := context.WithCancel(ctx)
		go func() {
			select {
			case <-chosen:
				stop()
			case <-following.Done():
			}
		}()
		if source := f.source(); source != "" {
			if err := f.follow(following, source, wait); err != nil {
				slog.Warn("cannot follow Junie's files; import by hand", "cause", err)
			}
		}
		<-following.Done()
		stop()
	}
}

func (f *Follower) follow(ctx context.Context, source string, wait time.Duration) error {
	watcher, err := fsnotify.NewWatcher()
	if err != nil {
		return err
	}
	defer func() { _ = watcher.Close() }()
	var wanted []string
	for due := time.After(wait); ; {
		select {
		case <-ctx.Done():
			return nil
		case event := <-watcher.Events:
			if due == nil && event.Op != fsnotify.Chmod && concerns(wanted, event.Name) {
				due = time.After(settle)
			}
		case <-watcher.Errors: // events were lost
			due = time.After(settle)
		case <-due:
			due = nil
			// Watches come first, so that what is written during the import is noticed.
			wanted = foldersToWatch(f.archive.Env(), source)
			watch(watcher, wanted)
			if _, err := f.archive.Import(ctx, api.ImportRequest{Source: source}); err != nil && ctx.Err() == nil {
				slog.Warn("the automatic import failed", "cause", err)
			}
		}
	}
}

// concerns reports whether a path is in a wanted folder, or on the way to one that does not exist yet.
func concerns(wanted []string, path string) bool {
	return slices.Contains(wanted, filepath.Dir(path)) || slices.ContainsFunc(wanted, func(folder string) bool {
		_, inside := workspace.Within(path, folder)
		return inside
	})
}

// watch follows these folders and no others. For one that is missing it follows the nearest parent.
func watch(watcher *fsnotify.Watcher, wanted []string) {
	kept := map[string]bool{}
	for _, folder := range wanted {
		for _, err := os.Stat(folder); err != nil && filepath.Dir(folder) != folder; _, err = os.Stat(folder) {
			folder = filepath.Dir(folder)
		}
		kept[folder] = watcher.Add(folder) == nil
	}
	for _, folder := range watcher.WatchList() {
		if !kept[folder] {
			_ = watcher.Remove(folder) // fails only if it is gone already
		}
	}
}

// recentWatched is how many sessions of a home are watched one by one. An older
// one is picked up with the next change anywhere. Outside Linux each watch costs descriptors or a buffer.
func recentWatched() int {
	if runtime.GOOS == "linux" {
		return 500
	}
	return 20
}

func foldersToWatch(env proc.Env, source string) (folders []string) {
	if source != api.SourceIDE {
		for _, home := range homes(env) {
			folders = append(folders, filepath.Join(home, "sessions"))
			sessions, unprompted, _ := files.Sessions(home) // the import reports the error
			for _, session := range sessions[:min(len(sessions), recentWatched())] {
				folders = append(folders, session.Folder())
			}
			for _, id := range unprompted[max(0, len(unprompted)-recentWatched()):] { // ids begin with their time
				folders = append(folders, filepath.Join(home, "sessions", id))
			}
		}
	}
	if source != api.SourceCLI {
		for _, root := range ideRoots(env) {
			folders = append(folders, ide.Folders(root)...)
		}
	}
	return folders
}
