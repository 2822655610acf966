package cli

import (
	"context"
	"fmt"
	"net/http"
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"reins/internal/api"
)

const importPath = "/api/history/import"

func (c *cli) historyImportCommand() *cobra.Command {
	var request api.ImportRequest
	command := &cobra.Command{Use: "import", Short: "Bring the archive up to date with Junie's sessions and IDE tasks", Args: cobra.NoArgs}
	flags := command.Flags()
	flags.StringVar(&request.Source, "source", "junie", "junie, or only junie-cli or junie-ide")
	flags.StringVar(&request.Since, "since", "all", "only what has changed since a date such as 2026-08-01, or within an age such as 30d")
	flags.BoolVar(&request.Reread, "reread", false, "parse everything again, from the archive's raw copies where Junie's files are gone")
	explain := flags.Bool("explain-skips", false, "say why each thing was left out")
	command.RunE = func(cmd *cobra.Command, _ []string) error {
		endBar := c.showImportProgress(cmd.Context())
		report, err := api.Call[api.ImportReport](cmd.Context(), c.client, http.MethodPost, importPath, request)
		if endBar(); err != nil {
			return err
		}
		return show(cmd, report, func(report api.ImportReport) {
			say("%d added, %d updated, %d unchanged since the last import, %d skipped", report.Added, report.Updated, report.Unchanged, len(report.Skips))
			if !*explain && len(report.Skips) > 0 {
				say("--explain-skips says why.")
				return
			}
			for _, skip := range report.Skips {
				say("skipped %s: %s", skip.Path, skip.Reason)
			}
		})
	}
	return jsonFlag(command)
}

// showImportProgress draws a bar on a terminal until the returned function is called.
func (c *cli) showImportProgress(ctx context.Context) (end func()) {
	const width, interval = 40, 200 * time.Millisecond
	ctx, cancel := context.WithCancel(ctx)
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		for term.IsTerminal(int(os.Stderr.Fd())) {
			select {
			case <-ctx.Done():
				fmt.Fprintf(os.Stderr, "\r%*s\r", width+len("[] 100%"), "")
				return
			case <-time.After(interval):
			}
			if progress, err := api.Call[api.ImportProgress](ctx, c.client, http.MethodGet, importPath, nil); err == nil && progress.Total > 0 {
				filled := strings.Repeat("=", int(width*progress.Done/progress.Total))
				fmt.Fprintf(os.Stderr, "\r[%-*s] %3d%%", width, filled, 100*progress.Done/progress.Total)
			}
		}
	}()
	return func() {
		cancel()
		<-ended
	}
}

func (c *cli) backupMemoryCommand() *cobra.Command {
	return jsonFlag(&cobra.Command{
		Use: "backup-memory", Short: "Save a version of Junie's guidelines, agents, commands and memory files", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			backup, err := api.Call[api.MemoryBackup](cmd.Context(), c.client, http.MethodPost, "/api/history/memories", nil)
			if err != nil {
				return err
			}
			return show(cmd, backup, func(backup api.MemoryBackup) {
				for _, path := range backup.Saved {
					say("saved %s", path)
				}
				for _, problem := range backup.Problems {
					say("left out: %s", problem)
				}
				say("%d saved, %d unchanged", len(backup.Saved), backup.Unchanged)
			})
		},
	})
}
