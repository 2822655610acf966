package history

import (
	"bytes"
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"io"

	"github.com/klauspost/compress/zstd"

	"reins/internal/store"
)

// The names of a conversation's raw copies. The log grows by frames; the others are replaced whole.
const (
	rawLog   = "log"
	rawChain = "chain"
	rawCalls = "calls"
)

// rawStore compresses and reads back raw copies. It lives only as long as an import, for its buffers' sake.
type rawStore struct {
	db      *store.DB
	encoder *zstd.Encoder
	decoder *zstd.Decoder
	// These are used again for each frame.
	plain, packed []byte
}

type rawFrame struct {
	name string
	// pack turns lines into data.
	lines []string
	data  []byte
}

func newRawStore(db *store.DB) (*rawStore, error) {
	encoder, err := zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithEncoderConcurrency(1),
		zstd.WithWindowSize(1<<20), zstd.WithLowerEncoderMem(true))
	if err != nil {
		return nil, err
	}
	decoder, err := zstd.NewReader(nil, zstd.WithDecoderConcurrency(1))
	return &rawStore{db: db, encoder: encoder, decoder: decoder}, err
}

func (r *rawStore) close() { r.decoder.Close() }

func (r *rawStore) pack(frame *rawFrame) {
	if frame.data != nil {
		return
	}
	r.plain = r.plain[:0]
	for _, line := range frame.lines {
		r.plain = append(append(r.plain, line...), '\n')
	}
	r.packed = r.encoder.EncodeAll(r.plain, r.packed[:0])
	frame.lines, frame.data = nil, bytes.Clone(r.packed)
}

func (c *change) keepRaw(name string, lines ...string) {
	c.raw = append(c.raw, rawFrame{name: name, lines: lines})
}

func (c *change) keepJSON(name string, value any) error {
	data, err := json.Marshal(value)
	c.keepRaw(name, string(data))
	return err
}

// loadJSON leaves value as it is if there is no such copy.
func (r *rawStore) loadJSON(ctx context.Context, conversation, name string, value any) error {
	if err := json.NewDecoder(r.open(ctx, conversation, name)).Decode(value); !errors.Is(err, io.EOF) {
		return err
	}
	return nil
}

// frames returns a whole copy, still packed.
func (r *rawStore) frames(ctx context.Context, conversation, name string) ([][]byte, error) {
	return store.Column[[]byte](ctx, r.db, "SELECT data FROM raw_copies WHERE conversation = ? AND name = ? ORDER BY key", conversation, name)
}

// open reads a copy a frame at a time, holding no connection in between.
func (r *rawStore) open(ctx context.Context, conversation, name string) io.Reader {
	var key int64
	var frame bytes.Reader
	return readerFunc(func(into []byte) (int, error) {
		for frame.Len() == 0 {
			var data []byte
			err := r.db.Read.QueryRowContext(ctx, "SELECT key, data FROM raw_copies WHERE conversation = ? AND name = ? AND key > ? ORDER BY key LIMIT 1",
				conversation, name, key).Scan(&key, &data)
			if errors.Is(err, sql.ErrNoRows) {
				return 0, io.EOF
			}
			if err == nil {
				data, err = r.decoder.DecodeAll(data, nil)
			}
			if err != nil {
				return 0, err
			}
			frame.Reset(data)
		}
		return frame.Read(into)
	})
}

type readerFunc func([]byte) (int, error)

func (f readerFunc) Read(into []byte) (int, error) { return f(into) }
