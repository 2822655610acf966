package history

import (
	"context"
	"time"

	"golang.org/x/sync/errgroup"

	"reins/internal/api"
)

// progressInterval is often enough for a bar, and rare enough for a phone that fetches each step.
const progressInterval = 250 * time.Millisecond

// importer is one run of an import. It reads and folds files, while later stages pack and store the changes.
type importer struct {
	*Archive
	*survey
	raw     *rawStore
	mask    func(string) string
	reread  bool
	changes chan *change

	// finished counts the bytes of the units that are done.
	finished, total int64
	reportedAt      time.Time
}

// Import brings the archive up to date with Junie's files, and returns when that is done. Imports run one
// at a time. One that is cancelled loses nothing: the next goes on from where it stopped.
func (a *Archive) Import(ctx context.Context, request api.ImportRequest) (report api.ImportReport, err error) {
	since, _, err := period(request.Since, "")
	if err != nil {
		return report, err
	}
	a.importing.Lock()
	defer a.importing.Unlock()
	found, err := a.survey(ctx, a.Env(), request.Source)
	if err != nil {
		return report, err
	}
	var work []*unit
	if work, report.Unchanged = found.plan(since, request.Reread); len(work) > 0 {
		run := &importer{Archive: a, survey: found, mask: a.Keys.Masker(), reread: request.Reread}
		err = run.all(ctx, work, &report)
	}
	report.Skips = found.skips
	return report, err
}

func (i *importer) all(ctx context.Context, work []*unit, report *api.ImportReport) (err error) {
	if i.raw, err = newRawStore(i.DB); err != nil {
		return err
	}
	for _, u := range work {
		i.total += u.size()
	}
	defer func() {
		i.raw.close()
		i.progress.Store(nil)
		i.Topics.Touch(progressTopic)
		i.Topics.Touch(changedTopic)
	}()
	groups := make(chan []*change, 1)
	i.changes = make(chan *change, 1)
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error { return i.write(ctx, groups) })
	group.Go(func() error { return i.gather(ctx, groups) })
	group.Go(func() error {
		defer close(i.changes)
		for _, u := range work {
			i.advance(0)
			_, known := i.stamps[u.id]
			grew, err := i.one(ctx, u)
			switch {
			case ctx.Err() != nil:
				return ctx.Err()
			case err != nil:
				i.skip(u.path(), err.Error())
			case grew && known:
				report.Updated++
			case grew:
				report.Added++
			case isSequel(u.id): // most tabs have none
			case known:
				report.Unchanged++
			default:
				i.skip(u.path(), "it has no messages of its own yet")
			}
			i.finished += u.size()
		}
		return nil
	})
	return group.Wait()
}

// advance reports that this many bytes of the present unit have been read.
func (i *importer) advance(read int64) {
	if time.Since(i.reportedAt) >= progressInterval {
		i.reportedAt = time.Now()
		i.progress.Store(&api.ImportProgress{Done: min(i.finished+read, i.total), Total: i.total})
		i.Topics.Touch(progressTopic)
	}
}
