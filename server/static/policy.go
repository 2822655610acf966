package static

import (
	"bytes"
	"crypto/sha256"
	"encoding/base64"
	"strings"
)

// Policy lets the page load only its own files, so that nothing an agent writes can run or call out.
const Policy = "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; img-src 'self' blob: data:; " +
	"font-src 'self'; manifest-src 'self'; worker-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"

// policyFor also allows the scripts and styles that the build has put in a page, each by its hash.
func policyFor(page []byte) string {
	policy := Policy
	for _, tag := range []string{"script", "style"} {
		for rest := page; ; {
			_, rest, _ = bytes.Cut(rest, []byte("<"+tag))
			_, rest, _ = bytes.Cut(rest, []byte(">"))
			content, after, found := bytes.Cut(rest, []byte("</"+tag+">"))
			if !found {
				break
			}
			sum, own := sha256.Sum256(content), tag+"-src 'self'"
			policy, rest = strings.Replace(policy, own, own+" 'sha256-"+base64.StdEncoding.EncodeToString(sum[:])+"'", 1), after
		}
	}
	return policy
}
