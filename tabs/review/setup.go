package review

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"strings"
	"time"

	"reins/agents"
	"reins/internal/api"
	"reins/internal/proc"
	"reins/internal/settings"
	"reins/internal/workspace"
	"reins/internal/workspace/git"
	"reins/internal/workspace/publish"
	"reins/internal/workspace/worktree"
)

const (
	// maxOffered keeps a project's scattered build products from filling the form.
	maxOffered = 30
	// setupTimeout allows for a cold install and build, and frees a tab whose command never ends.
	setupTimeout = 30 * time.Minute
)

func offerName(project string) string { return "worktreeOffer/" + project }

// OfferWorktree returns how the last worktree of a project was prepared, and what could be copied.
func (s *Service) OfferWorktree(ctx context.Context, dir string) (api.WorktreeOffer, error) {
	dir, err := workspace.Folder(dir)
	if err != nil {
		return api.WorktreeOffer{}, err
	}
	project, err := git.Open(ctx, dir)
	if err != nil {
		return api.WorktreeOffer{}, err
	}
	offer := settings.Recall[api.WorktreeOffer](s.Settings, offerName(dir))
	ignored, err := worktree.IgnoredFiles(ctx, project)
	offer.Copy = slices.DeleteFunc(offer.Copy, func(name string) bool { return !slices.Contains(ignored, name) })
	others := slices.DeleteFunc(ignored, func(name string) bool { return slices.Contains(offer.Copy, name) })
	offer.Ignored = slices.Concat(offer.Copy, others[:min(len(others), maxOffered)])
	return offer, err
}

// CreateTab opens a tab, in a new worktree of its folder if the request asks for one.
func (s *Service) CreateTab(ctx context.Context, request api.NewTab) (api.Tab, error) {
	if request.Worktree == nil {
		return s.Tabs.Create(ctx, request)
	}
	ctx, cancel := publish.Steady(ctx)
	defer cancel()
	project, err := s.Tabs.Setup(request.Dir, *cmp.Or(request.Agent, new(string)))
	if err != nil {
		return api.Tab{}, err
	}
	last, err := s.OfferWorktree(ctx, project.Dir)
	if err != nil {
		return api.Tab{}, err
	}
	chosen := api.WorktreeOffer{Copy: *cmp.Or(request.Worktree.Copy, &last.Copy), Command: *cmp.Or(request.Worktree.Command, &last.Command)}
	folder, err := git.Open(ctx, project.Dir)
	if err != nil {
		return api.Tab{}, err
	}
	own, err := worktree.Create(ctx, folder, s.WorktreesDir, request.Worktree.Branch)
	if err != nil {
		return api.Tab{}, err
	}
	tab, err := s.openIn(ctx, own, project, request, chosen.Copy)
	if err != nil {
		return api.Tab{}, errors.Join(err, own.Remove(ctx))
	}
	s.notice(tab.ID, fmt.Sprintf("This tab has its own worktree, on the branch %s from the last commit of %s.", own.Branch, own.Base))
	if strings.TrimSpace(chosen.Command) != "" {
		s.startSetup(tab, chosen.Command)
	}
	return tab, s.Settings.Remember(offerName(project.Dir), chosen)
}

// openIn opens the tab in a worktree as it would have opened in the project.
func (s *Service) openIn(ctx context.Context, own worktree.Worktree, project api.FolderSetup, request api.NewTab, copied []string) (api.Tab, error) {
	for _, name := range copied {
		if err := own.Copy(ctx, name); err != nil {
			return api.Tab{}, err
		}
	}
	fresh, err := s.Tabs.Setup(own.Dir, project.Agent)
	if err != nil {
		return api.Tab{}, err
	}
	// The last commit may hold something other than the files that the user trusted.
	unseen := slices.ContainsFunc(fresh.Loads, func(load agents.Load) bool { return !slices.Contains(project.Loads, load) })
	request.Trust = request.Trust || project.Trusted && !unseen
	request.Dir, request.Agent, request.Level = own.Dir, &project.Agent, cmp.Or(request.Level, &project.Level)
	if request.Model == nil && request.Effort == nil && project.Model != "" {
		request.Model, request.Effort = &project.Model, &project.Effort
	}
	if err := s.Settings.Remember(worktreeName(own.Dir), own); err != nil {
		return api.Tab{}, err
	}
	return s.Tabs.Create(ctx, request)
}

// setup is a set-up command that is running.
type setup struct {
	cancel context.CancelFunc
	done   chan struct{}
}

func (s *Service) startSetup(tab api.Tab, command string) {
	ctx, cancel := context.WithTimeout(context.Background(), setupTimeout)
	running := setup{cancel, make(chan struct{})}
	s.setups.Store(tab.Dir, running)
	s.notice(tab.ID, "Setting up; messages wait for it: "+command)
	go func() {
		defer close(running.done)
		defer s.setups.Delete(tab.Dir)
		defer cancel()
		shell := proc.UserShell(s.Env())
		shell.Dir, shell.Args = tab.Dir, append(shell.Args, "-c", command)
		if _, err := s.Supervisor.Run(ctx, shell, nil); err != nil {
			s.notice(tab.ID, "The set-up failed: "+err.Error())
		} else {
			s.notice(tab.ID, "The set-up has finished.")
		}
	}()
}

func (s *Service) notice(tab, text string) {
	if err := s.Tabs.Notice(tab, text); err != nil {
		slog.Info("cannot add a notice", "tab", tab, "cause", err)
	}
}

// awaitSetup waits for a folder's set-up. Stopping the turn that waits stops that too.
func (s *Service) awaitSetup(ctx context.Context, dir string) {
	value, _ := s.setups.Load(dir)
	if running, ok := value.(setup); ok {
		defer context.AfterFunc(ctx, running.cancel)()
		<-running.done
	}
}

func (s *Service) stopSetup(dir string) {
	stopped, cancel := context.WithCancel(context.Background())
	cancel()
	s.awaitSetup(stopped, dir)
}

// Close stops the set-up commands that are running.
func (s *Service) Close() error {
	for dir := range s.setups.Range {
		s.stopSetup(fmt.Sprint(dir))
	}
	return nil
}
