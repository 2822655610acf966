package secret

import "strings"

// A sieve looks at pieceBytes of a text at every stride bytes. maxStride keeps the table of pieces sparse.
const pieceBytes, maxStride = 4, 16

// sieve tells whether text holds any of some secrets in one quick pass, where searching takes a slow pass
// for each. Wherever a secret lies, one of its first few pieces falls on a stride, so only those are looked at.
type sieve struct {
	values []string // longest first, as one may contain another
	stride int
	pieces [1 << 16 / 8]byte // a bit for each hash
}

func newSieve(values []string) *sieve {
	s := &sieve{values: values, stride: min(len(values[len(values)-1])-pieceBytes+1, maxStride)}
	for _, value := range values {
		for at := range s.stride {
			hash := hashPiece(value[at:])
			s.pieces[hash/8] |= 1 << (hash % 8)
		}
	}
	return s
}

func hashPiece(text string) uint32 {
	const scatter = 2654435761 // Knuth's multiplier
	return (uint32(text[3])<<24 | uint32(text[2])<<16 | uint32(text[1])<<8 | uint32(text[0])) * scatter >> 16
}

func (s *sieve) finds(text string) bool {
	for at := 0; at+pieceBytes <= len(text); at += s.stride {
		if hash := hashPiece(text[at:]); s.pieces[hash/8]&(1<<(hash%8)) == 0 {
			continue
		}
		for _, value := range s.values {
			if strings.Contains(text[max(0, at-s.stride):min(len(text), at+len(value))], value) {
				return true
			}
		}
	}
	return false
}
