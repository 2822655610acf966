package history

import (
	"encoding/json"
	"hash/crc32"
	"io"

	"reins/agents/junie/files"
)

// markBytes covers the ids and time of a line, which is enough to tell one log from another.
const markBytes = 160

// position is how far an imported conversation has been read. It is saved with each chunk, so an
// import can stop anywhere.
type position struct {
	files.State
	// Home is the Junie home of the session, if the conversation has one.
	Home string `json:"home,omitempty"`
	// Head and Tail are checksums of the log's first bytes and of those before the offset.
	Head uint32 `json:"head,omitempty"`
	Tail uint32 `json:"tail,omitempty"`
	// Copied is where the log stopped repeating its parent or its chain.
	Copied     int64  `json:"copied,omitempty"`
	Parent     string `json:"parent,omitempty"`
	ChainStamp string `json:"chainStamp,omitempty"`
	// Partial is set while the items are being made again from a raw copy, which cannot go on from the middle.
	Partial bool `json:"partial,omitempty"`
}

func decodePosition(state []byte) (p position, err error) {
	err = json.Unmarshal(state, &p)
	return p, err
}

// marks returns the checksums of a log that has been read up to an offset.
func marks(log io.ReaderAt, offset int64) (head, tail uint32) {
	piece := make([]byte, min(markBytes, offset))
	sum := func(at int64) uint32 {
		n, _ := log.ReadAt(piece, at) // a short read gives a checksum that does not match, as it should
		return crc32.ChecksumIEEE(piece[:n])
	}
	return sum(0), sum(offset - int64(len(piece)))
}
