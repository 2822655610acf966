// Package handover writes out a transcript for an agent session that has not seen it.
package handover

import (
	"fmt"
	"iter"
	"slices"
	"strings"

	"reins/internal/transcript"
)

const (
	// budget is about 25,000 tokens: a small part of any current model's window.
	budget = 100 << 10
	// maxEntry keeps one long message from crowding out all the others.
	maxEntry = 12 << 10
	// maxOutput is enough of a tool's output to see how it ended.
	maxOutput = 600
)

const (
	opening = "This conversation began in another session. Its transcript follows, as background only: do not repeat or resume its work unless asked.\n<transcript>\n"
	cutMark = "[Earlier messages are left out.]"
	closing = "\n</transcript>\nThe user's new message follows."
)

// Write returns the end of a conversation, cut to fit, or nothing if there is nothing
// to tell. It takes the items newest first.
func Write(backward iter.Seq2[transcript.Item, error]) (string, error) {
	var entries []string
	room := budget
	for item, err := range backward {
		if err != nil {
			return "", err
		}
		// A file that a tool printed must not be able to end the transcript and go on as the user.
		entry := strings.ReplaceAll(shorten(describe(item)), "</transcript", `<\/transcript`)
		if entry == "" {
			continue
		}
		if room -= len(entry); room < 0 {
			entries = append(entries, cutMark)
			break
		}
		entries = append(entries, entry)
	}
	if len(entries) == 0 {
		return "", nil
	}
	slices.Reverse(entries)
	return opening + strings.Join(entries, "\n\n") + closing, nil
}

func describe(item transcript.Item) string {
	if item.Parent != "" || item.Status.Open() {
		return ""
	}
	switch item.Kind {
	case transcript.User:
		return describeMessage(item)
	case transcript.Reply:
		return "Assistant: " + item.Text
	case transcript.Plan:
		return fmt.Sprintf("Plan (%s): %s", item.Status, item.Text)
	case transcript.Question:
		return fmt.Sprintf("Question: %s\nAnswer: %s", item.Text, item.Answer)
	case transcript.Tool:
		return describeTool(item)
	default:
		return ""
	}
}

func describeMessage(item transcript.Item) string {
	if item.Status == transcript.Done {
		return "User: " + item.Text
	}
	return fmt.Sprintf("User (this turn was not finished): %s", item.Text)
}

func describeTool(item transcript.Item) string {
	text := fmt.Sprintf("Tool (%s): %s", item.Status, item.Title)
	if item.Command != "" {
		text = fmt.Sprintf("Command (%s): %s", item.Status, item.Command)
	}
	for _, diff := range item.Diffs {
		text += fmt.Sprintf("\nChanged %s (+%d -%d)", diff.Path, diff.Added, diff.Removed)
	}
	if item.Output != "" {
		text += "\n" + transcript.Tail(item.Output, maxOutput)
	}
	return text
}

func shorten(entry string) string {
	entry = strings.TrimSpace(entry)
	if len(entry) <= maxEntry {
		return entry
	}
	return transcript.Head(entry, maxEntry/2) + "\n[…]\n" + transcript.Tail(entry, maxEntry/2)
}
