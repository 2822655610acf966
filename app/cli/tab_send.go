package cli

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"reins/agents"
	"reins/internal/api"
	"reins/internal/textfile"
	"reins/internal/transcript"
)

func (c *cli) tabSendCommand() *cobra.Command {
	command := jsonFlag(c.onTab("send TAB TEXT", "Send a message; TEXT - reads it from stdin", nil))
	id := command.Flags().String("id", "", "the message's id; sending the same one again changes nothing")
	queue := command.Flags().Bool("queue", false, "wait for the running turn to end instead of steering it")
	wait := command.Flags().Bool("wait", false, "print the reply, and exit 1 if the turn failed")
	files := command.Flags().StringArray("attach", nil, "a `FILE` to go with the message; repeatable")
	command.RunE = func(cmd *cobra.Command, args []string) (err error) {
		ctx, tab := cmd.Context(), args[0]
		message := api.Message{ID: cmp.Or(*id, rand.Text()), Text: args[1], Queue: *queue}
		if message.Text == "-" {
			// One byte past the limit is enough for the server to refuse it.
			text, err := io.ReadAll(io.LimitReader(os.Stdin, api.MaxMessageBytes+1))
			if err != nil {
				return err
			}
			if message.Text = string(text); len(text) <= api.MaxMessageBytes {
				message.Text = textfile.Clean(text)
			}
		}
		if message.Attachments, err = c.upload(ctx, tab, *files); err != nil {
			return err
		}
		item, err := api.Call[transcript.Item](ctx, c.client, http.MethodPost, api.TabPath(tab, "messages"), message)
		if err != nil {
			return err
		}
		if !*wait {
			return show(cmd, item, func(transcript.Item) {})
		}
		return c.awaitReply(cmd, tab, item.ID)
	}
	return command
}

func (c *cli) upload(ctx context.Context, tab string, paths []string) (attachments []transcript.Attachment, _ error) {
	for _, path := range paths {
		if info, err := os.Stat(path); err == nil && info.IsDir() {
			return nil, fmt.Errorf("%s is a folder; attach a file, or name the folder in the message", path)
		}
		file, err := os.Open(path)
		if err != nil {
			return nil, fmt.Errorf("cannot attach the file: %w", err)
		}
		target := api.TabPath(tab, "attachments") + "?name=" + url.QueryEscape(filepath.Base(path))
		attachment, err := api.Call[transcript.Attachment](ctx, c.client, http.MethodPost, target, file) // which closes the file
		if err != nil {
			return nil, err
		}
		attachments = append(attachments, attachment)
	}
	return attachments, nil
}

func (c *cli) awaitReply(cmd *cobra.Command, tab, message string) error {
	outcome, err := api.Call[api.TurnOutcome](cmd.Context(), c.client, http.MethodGet, api.TabPath(tab, "messages", message, "outcome"), nil)
	if err != nil {
		return err
	}
	if err := show(cmd, outcome, func(outcome api.TurnOutcome) {
		if outcome.Reply != "" {
			say("%s", outcome.Reply)
		}
	}); err != nil || outcome.Error == "" {
		return err
	}
	return errors.New(outcome.Error)
}

func (c *cli) tabAnswerCommand() *cobra.Command {
	return jsonFlag(c.onTab("answer TAB ITEM allow|always|deny|TEXT", "Answer an approval, a plan (allow builds it) or a question", func(cmd *cobra.Command, args []string) error {
		answer := api.Answer{Text: args[2]}
		if choice := agents.Choice(args[2]); slices.Contains([]agents.Choice{agents.Allow, agents.Always, agents.Deny}, choice) {
			answer = api.Answer{Choice: choice}
		}
		return c.actOnTab(cmd, http.MethodPost, args[0], answer, "answers", args[1])
	}))
}
