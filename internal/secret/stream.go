package secret

import "io"

const (
	// telling is the length from which the start of a key is hidden even if the rest never comes.
	telling = 16
	// typedLength is how much of a possible key a terminal shows at once. It covers makers' prefixes,
	// which begin like ordinary words.
	typedLength = 8
)

// Release returns what to show for the end that Split held back, once no more will come.
func Release(held string) string {
	if len(held) >= telling {
		return Masked
	}
	return held
}

// Reader masks what is read from source.
func (m *Masker) Reader(source io.Reader) io.Reader { return &reader{masker: m, source: source} }

// TerminalReader is Reader for output that echoes typing, and so cannot wait at every letter that
// might begin a key. Of a key that arrives in pieces, it lets through at most typedLength bytes.
func (m *Masker) TerminalReader(source io.Reader) io.Reader {
	return &reader{masker: m, source: source, eager: typedLength}
}

type reader struct {
	masker *Masker
	source io.Reader
	eager  int

	ready, held string
	// shown is the start of held that has been let through.
	shown string
	err   error
}

func (r *reader) Read(b []byte) (int, error) {
	for r.ready == "" {
		if r.err != nil {
			return 0, r.err
		}
		n, err := r.source.Read(b)
		if len(r.masker.known()) == 0 {
			return n, err
		}
		r.err = err
		r.take(string(b[:n]))
	}
	n := copy(b, r.ready)
	r.ready = r.ready[n:]
	return n, nil
}

func (r *reader) take(piece string) {
	safe, held := r.masker.Split(r.held + piece)
	if r.err != nil {
		safe, held = safe+Release(held), ""
	}
	text, from, to := safe+held, 0, len(safe)
	for from < min(len(r.shown), len(text)) && text[from] == r.shown[from] {
		from++
	}
	if len(held) <= r.eager {
		to = len(text)
	}
	to = max(from, to)
	r.ready, r.held, r.shown = text[from:to], held, text[len(safe):to]
}
