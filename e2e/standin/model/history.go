package model

import (
	"regexp"
	"strings"

	"github.com/tidwall/gjson"
)

// entry is a prompt or, with no text, a tool call.
type entry struct{ prompt string }

var openingTag = regexp.MustCompile(`(?m)^<([a-zA-Z_-]+)[^>\n]*>`)

// prompts reads a user message, which is a string or a list of parts.
func prompts(content gjson.Result) []entry {
	var entries []entry
	for _, part := range content.Array() {
		if text := withoutReminders(part.Str + part.Get("text").Str); text != "" {
			// Copilot marks the prompts of its plan mode.
			entries = append(entries, entry{strings.TrimPrefix(text, "[[PLAN]] ")})
		}
	}
	return entries
}

// withoutReminders drops the tagged notes that agents add in the user's name.
func withoutReminders(text string) string {
	var kept strings.Builder
	for {
		tag := openingTag.FindStringSubmatchIndex(text)
		if tag == nil {
			return strings.TrimSpace(kept.String() + text)
		}
		kept.WriteString(text[:tag[0]])
		_, rest, closed := strings.Cut(text[tag[1]:], "</"+text[tag[2]:tag[3]]+">")
		if !closed {
			kept.WriteString(text[tag[0]:tag[1]])
			rest = text[tag[1]:]
		}
		text = rest
	}
}

// conversation reads a list of messages. The two paths lead to a user's content and to an assistant's calls.
func conversation(list gjson.Result, content, calls string) []entry {
	var entries []entry
	for _, message := range list.Array() {
		if message.Get("role").Str == "user" {
			entries = append(entries, prompts(message.Get(content))...)
		} else {
			entries = append(entries, make([]entry, len(message.Get(calls).Array()))...)
		}
	}
	return entries
}
