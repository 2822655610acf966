package junie

import (
	"cmp"
	"context"
	"io"

	"reins/agents"
	"reins/agents/junie/files"
	"reins/internal/transcript"
)

// Sessions implements agents.Librarian from Junie's own files, which hold its terminal sessions too.
func (*Agent) Sessions(ctx context.Context, launch agents.Launch) ([]agents.PastSession, error) {
	stored, _, err := files.Sessions(files.Home(launch.Env))
	sessions := make([]agents.PastSession, len(stored))
	for i, session := range stored {
		var log files.Reader
		if session.Dir == "" {
			// Only the log knows. One that cannot be read is listed all the same.
			_ = log.ReadFile(ctx, files.LogPath(session.Home, session.ID), func(files.Chunk) error {
				if log.Dir != "" && session.Title != "" { // without the index, a later line may rename it
					return io.EOF // a log can run to gigabytes
				}
				return nil
			})
		}
		sessions[i] = agents.PastSession{
			Agent: about.ID, SessionID: session.ID, UpdatedAt: session.UpdatedAt,
			Title: cmp.Or(session.Title, log.Title), Dir: cmp.Or(session.Dir, log.Dir),
		}
	}
	return sessions, err
}

// Replay implements agents.Librarian.
func (*Agent) Replay(ctx context.Context, launch agents.Launch, yield func(transcript.Item) error) (bool, error) {
	session, err := files.FindSession(files.Home(launch.Env), launch.SessionID)
	if err != nil {
		return false, err
	}
	log := newLogReader(launch, 0)
	err = log.ReadFile(ctx, files.LogPath(session.Home, session.ID), func(chunk files.Chunk) error {
		for _, item := range chunk.Items {
			if err := yield(item); err != nil {
				return err
			}
		}
		return nil
	})
	return log.LooksOpen(session), err
}

// newLogReader masks the keys that Reins knows, as they are in what a running agent prints.
func newLogReader(launch agents.Launch, offset int64) *files.Reader {
	return &files.Reader{State: files.State{Offset: offset}, Mask: launch.Supervisor.Secrets.Mask}
}
