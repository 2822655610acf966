package files

import (
	"context"
	"errors"
	"hash/maphash"
	"io"
	"strings"
)

// ForkPoint returns the offset at which a fork's log stops being a copy of its parent's.
// It goes by the ids that copies keep, not by bytes or times, which Junie may rewrite.
func ForkPoint(ctx context.Context, parent, fork io.Reader) (int64, error) {
	seed := maphash.MakeSeed()
	inParent := map[uint64]struct{}{}
	if _, err := lengthWhile(ctx, parent, func(event record) bool {
		inParent[maphash.String(seed, identityOf(event))] = struct{}{}
		return true
	}); err != nil {
		return 0, err
	}
	return lengthWhile(ctx, fork, func(event record) bool {
		identity := identityOf(event)
		_, copied := inParent[maphash.String(seed, identity)]
		return copied || identity == ""
	})
}

// MigrationPoint returns the offset at which a log stops repeating the turns that began with these prompts.
func MigrationPoint(ctx context.Context, prompts []string, log io.Reader) (int64, error) {
	repeated := 0
	offset, err := lengthWhile(ctx, log, func(event record) bool {
		if event.kind != "UserPromptEvent" {
			return true
		}
		prompt := strings.TrimSpace(textOf(event.body, "presentablePrompt", "prompt"))
		if repeated == len(prompts) || prompt != strings.TrimSpace(prompts[repeated]) {
			return false
		}
		repeated++
		return true
	})
	if repeated == 0 {
		return 0, err
	}
	return offset, err
}

// lengthWhile returns how many bytes of a log come before the first record that fails a test.
func lengthWhile(ctx context.Context, log io.Reader, test func(record) bool) (length int64, err error) {
	parser := parsers.Get()
	defer parsers.Put(parser)
	err = eachBlock(ctx, log, func(block string) error {
		for line := range strings.Lines(block) {
			if !test(parseRecord(parser, trimLine(line))) {
				return io.EOF
			}
			length += int64(len(line))
		}
		return nil
	})
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return length, err
}

// identityOf returns what tells a record from those of other work, or "".
func identityOf(event record) string {
	switch {
	case event.kind == "LlmResponseMetadataEvent":
		return portable(event.body.Get("modelUsage")).Raw
	case event.kind == "TaskStartedEvent":
		return textOf(event.body, "taskId")
	case decoderOf(event.kind) != nil:
		return textOf(event.body, "stepId", "requestId")
	}
	return ""
}
