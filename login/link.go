package login

import (
	"regexp"
	"strings"
	"sync"

	"reins/agents"
	"reins/internal/proc"
)

// linkFinder picks the login link, and a device code, out of what an agent prints.
type linkFinder struct {
	prefix string
	paste  agents.Paste
	// found is called whenever more is known. The link is never empty.
	found func(link, code string)

	mu         sync.Mutex
	link, code string
	// wrapping is set while the next line may hold more of the link, as Junie breaks it over indented lines.
	wrapping bool
	stopped  bool
}

func (l *linkFinder) read(line string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	link, code, text := l.link, l.code, proc.Plain(line)
	start := strings.Index(text, l.prefix)
	switch {
	case l.prefix == "" || l.stopped:
		return
	case link == "" && start >= 0:
		link = text[start:]
		if end := strings.IndexAny(link, " \t\"'<>"); end >= 0 {
			link = link[:end]
		}
		l.wrapping = strings.HasPrefix(line, " ") && link == text
	case l.wrapping && strings.HasPrefix(line, " ") && !strings.Contains(text, " "):
		link += text
	default:
		l.wrapping = false
	}
	if l.paste == "" && code == "" {
		code = regexp.MustCompile(`\b[A-Z0-9]{4,5}-[A-Z0-9]{4,5}\b`).FindString(text)
	}
	changed := link != l.link || code != l.code
	l.link, l.code = link, code
	if changed && l.complete() {
		l.found(link, code)
	}
}

func (l *linkFinder) complete() bool {
	switch l.paste {
	case agents.PasteAddress:
		return regexp.MustCompile(`redirect_uri=.*(:|%3A)\d{4,5}`).MatchString(l.link)
	case agents.PasteCode:
		return l.link != ""
	}
	return l.link != "" && l.code != ""
}

// stop ignores lines that arrive after the flow has moved on.
func (l *linkFinder) stop() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.stopped = true
}
