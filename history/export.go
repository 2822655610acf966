package history

import (
	"bufio"
	"cmp"
	"context"
	"fmt"
	"io"
	"strings"
	"time"

	"reins/internal/api"
	"reins/internal/transcript"
	"reins/internal/workspace"
)

// WriteMarkdown writes a conversation for people to read.
func (a *Archive) WriteMarkdown(ctx context.Context, w io.Writer, detail api.ArchivedDetail) error {
	out, usage := bufio.NewWriter(w), detail.Usage
	fmt.Fprintf(out, "# %s\n\n- Source: %s, session %s\n- Folder: %s\n- Time: %s to %s\n", literal(cmp.Or(detail.Title, "Untitled")),
		detail.Source, literal(detail.SessionID), literal(detail.Dir), formatTime(detail.CreatedAt), formatTime(detail.UpdatedAt))
	fmt.Fprintf(out, "- Models: %s\n- Tokens: %d in, %d read from cache, %d written to cache, %d out\n- Estimated cost: $%.4f\n",
		literal(cmp.Or(strings.Join(detail.Models, ", "), "unknown")), usage.Input, usage.CacheRead, usage.CacheWrite, usage.Output, usage.Cost)
	for _, commit := range detail.Commits {
		fmt.Fprintf(out, "- Commit `%s`: %s\n", commit.Hash, literal(commit.Subject))
	}
	for item, err := range transcript.All(ctx, a.DB, detail.ID, 0) {
		if err != nil {
			return err
		}
		writeItem(out, item)
	}
	return out.Flush()
}

func formatTime(millis int64) string { return time.UnixMilli(millis).Format("2006-01-02 15:04 MST") }

func writeItem(out io.Writer, item transcript.Item) {
	heading := "### " + strings.ToUpper(string(item.Kind[:1])) + string(item.Kind[1:])
	if item.Kind == transcript.User || item.Kind == transcript.Reply {
		heading = heading[1:]
	}
	if item.Title != "" && item.Title != item.Command {
		heading += ": " + literal(item.Title)
	}
	if item.Parent != "" {
		heading += " (child agent)"
	}
	if item.Status != transcript.Done && item.Kind != transcript.Error {
		heading += " (" + string(item.Status) + ")"
	}
	blocks := []string{heading, prose(item.Text), fenced("sh", item.Command), fenced("json", item.Input), fenced("", item.Output), literal(item.Note)}
	if item.Answer != "" {
		blocks = append(blocks, "Answer: "+literal(item.Answer))
	}
	for _, attachment := range item.Attachments {
		blocks = append(blocks, "Attached: "+literal(attachment.Name))
	}
	for _, diff := range item.Diffs {
		blocks = append(blocks, fenced("diff", diffText(diff)))
	}
	for _, block := range blocks {
		if block != "" {
			fmt.Fprintf(out, "\n%s\n", strings.TrimRight(block, "\n"))
		}
	}
}

// literal returns text as one line in which Markdown finds no tag, link or code.
func literal(text string) string {
	var line strings.Builder
	for _, r := range strings.Join(strings.Fields(text), " ") {
		if strings.ContainsRune("\\`*<[&~", r) {
			line.WriteByte('\\')
		}
		line.WriteRune(r)
	}
	return line.String()
}

// prose leaves Markdown as it is, unless a viewer might run or fetch something for it, or it leaves a fence open,
// which would turn the next block inside out. Then it is shown as source.
func prose(text string) string {
	var fences []string
	for line := range strings.Lines(text) {
		if strings.Contains(line, "```") || strings.Contains(line, "~~~") {
			fences = append(fences, line)
		}
	}
	risky := len(fences)%2 != 0 || strings.Contains(text, "<") || strings.Contains(text, "![") || strings.Contains(strings.ToLower(text), "javascript:")
	for i, line := range fences {
		rest, opens := strings.CutPrefix(line, "```")
		risky = risky || !opens || strings.Contains(rest, "`") || i%2 == 1 && strings.TrimSpace(rest) != ""
	}
	if risky {
		return fenced("markdown", text)
	}
	return text
}

// fenced returns a code block whose fence is longer than any in the text.
func fenced(language, text string) string {
	if text == "" {
		return ""
	}
	longest, run := 2, 0
	for _, r := range text {
		if run++; r != '`' {
			run = 0
		}
		longest = max(longest, run)
	}
	fence := strings.Repeat("`", longest+1)
	return fence + language + "\n" + strings.TrimRight(text, "\n") + "\n" + fence
}

func diffText(diff workspace.Diff) string {
	var text strings.Builder
	fmt.Fprintf(&text, "--- %s\n+++ %[1]s\n", diff.Path)
	for _, hunk := range diff.Hunks {
		text.WriteString("@@\n")
		for _, line := range hunk.Lines {
			text.WriteString(line.Unified() + "\n")
		}
	}
	return text.String()
}
