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
	if err := eachIdentity(ctx, parent, func(identity string, _ int) bool {
		inParent[maphash.String(seed, identity)] = struct{}{}
		return true
	}); err != nil {
		return 0, err
	}
	var offset int64
	err := eachIdentity(ctx, fork, func(identity string, size int) bool {
		_, copied := inParent[maphash.String(seed, identity)]
		if copied = copied || identity == ""; copied {
			offset += int64(size)
		}
		return copied
	})
	return offset, err
}

// eachIdentity visits each line with what tells it from the lines of other work, or with "".
func eachIdentity(ctx context.Context, log io.Reader, visit func(identity string, size int) (more bool)) error {
	err := eachBlock(ctx, log, func(block string) error {
		for line := range strings.Lines(block) {
			if !visit(identityOf(parseRecord(trimLine(line))), len(line)) {
				return io.EOF
			}
		}
		return nil
	})
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}

func identityOf(event record) string {
	switch {
	case event.kind == "LlmResponseMetadataEvent":
		return event.body().Get("modelUsage").Raw
	case event.kind == "TaskStartedEvent":
		return event.body().Get("taskId").Str
	case decoderOf(event.kind) != nil:
		return firstText(event.body(), "stepId", "requestId")
	}
	return ""
}
