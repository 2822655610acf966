package stream

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"net/http"
	"sync"
	"time"

	"github.com/klauspost/compress/gzip"
)

const (
	// writeTimeout drops a client that has stopped reading.
	writeTimeout = time.Minute
	// gzipFrom is the size at which a slow link gains more than a phone spends on unpacking.
	gzipFrom = 12 << 10
)

// Writer sends values as server-sent events.
type Writer struct {
	// Gzip compresses large events, each by itself: a browser or a proxy may hold back a compressed stream.
	Gzip bool

	w       http.ResponseWriter
	control *http.ResponseController
}

// NewWriter starts a stream of events.
func NewWriter(w http.ResponseWriter) Writer {
	w.Header().Set("X-Accel-Buffering", "no") // nginx would hold events back
	return Writer{w: w, control: http.NewResponseController(w)}
}

// Send writes one event, at once.
func (w Writer) Send(value any) error {
	const field = "data: "
	frame := bytes.NewBufferString(field)
	encoder := json.NewEncoder(frame)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		return err
	}
	if w.Gzip && frame.Len() >= gzipFrom {
		frame = bytes.NewBufferString("event: gzip\n" + field + zipped(frame.Bytes()[len(field):]) + "\n")
	}
	frame.WriteByte('\n')
	// Setting a deadline fails only on a connection that has closed, and then so does the write.
	_ = w.control.SetWriteDeadline(time.Now().Add(writeTimeout))
	if _, err := w.w.Write(frame.Bytes()); err != nil {
		return err
	}
	return w.control.Flush()
}

var zippers = sync.Pool{New: func() any { return gzip.NewWriter(nil) }}

func zipped(data []byte) string {
	var out bytes.Buffer
	zipper, _ := zippers.Get().(*gzip.Writer)
	defer zippers.Put(zipper)
	zipper.Reset(&out)
	_, _ = zipper.Write(data) // a buffer takes it all
	_ = zipper.Close()
	return base64.StdEncoding.EncodeToString(out.Bytes())
}
