package model

import (
	"crypto/rand"
	"fmt"
	"strings"

	"github.com/tidwall/gjson"
)

// chat is OpenAI's Chat Completions API, for Copilot and OpenCode.
type chat struct {
	events
	called bool
}

func (*chat) history(body gjson.Result) []entry {
	return conversation(body.Get("messages"), "content", "tool_calls")
}

func (c *chat) chunk(fields object) {
	fields["id"], fields["object"], fields["model"], fields["created"] = "chat", "chat.completion.chunk", "scripted", 1
	c.send(fields)
}

func (c *chat) delta(delta object) {
	c.chunk(object{"choices": []object{{"index": 0, "delta": delta}}})
}

func (c *chat) begin()            { c.delta(object{"role": "assistant"}) }
func (c *chat) think(text string) { c.delta(object{"reasoning_content": text}) }
func (c *chat) say(text string)   { c.delta(object{"content": text}) }

func (c *chat) call(tool toolCall) {
	c.called = true
	function := object{"name": tool.name, "arguments": encode(tool.arguments)}
	c.delta(object{"tool_calls": []object{{"index": 0, "id": "call_" + rand.Text(), "type": "function", "function": function}}})
}

func (c *chat) end() {
	reason := map[bool]string{false: "stop", true: "tool_calls"}[c.called]
	c.chunk(object{"choices": []object{{"index": 0, "delta": object{}, "finish_reason": reason}}})
	c.chunk(object{"choices": []object{}, "usage": object{
		"prompt_tokens": inputTokens, "completion_tokens": outputTokens, "total_tokens": inputTokens + outputTokens,
	}})
	fmt.Fprint(c.w, "data: [DONE]\n\n")
}

// messages is Anthropic's Messages API, for Claude.
type messages struct {
	events
	blocks int
	// open is the type of the block being written.
	open string
}

func (*messages) history(body gjson.Result) []entry {
	return conversation(body.Get("messages"), "content", `content.#(type=="tool_use")#`)
}

func (m *messages) begin() {
	m.named("message_start", object{"message": object{
		"id": "msg_" + rand.Text(), "type": "message", "role": "assistant", "model": "scripted", "content": []object{},
		"usage": object{"input_tokens": inputTokens, "output_tokens": 0},
	}})
}

func (m *messages) stopBlock() {
	if m.open != "" {
		m.named("content_block_stop", object{"index": m.blocks})
		m.blocks++
	}
}

func (m *messages) startBlock(block object) {
	m.stopBlock()
	m.open = block["type"].(string)
	m.named("content_block_start", object{"index": m.blocks, "content_block": block})
}

func (m *messages) delta(kind, key, text string) {
	m.named("content_block_delta", object{"index": m.blocks, "delta": object{"type": kind, key: text}})
}

func (m *messages) think(text string) {
	m.startBlock(object{"type": "thinking", "thinking": "", "signature": ""})
	m.delta("thinking_delta", "thinking", text)
	m.delta("signature_delta", "signature", "scripted")
}

func (m *messages) say(text string) {
	if m.open != "text" {
		m.startBlock(object{"type": "text", "text": ""})
	}
	m.delta("text_delta", "text", text)
}

func (m *messages) call(tool toolCall) {
	m.startBlock(object{"type": "tool_use", "id": "toolu_" + rand.Text(), "name": tool.name, "input": object{}})
	m.delta("input_json_delta", "partial_json", encode(tool.arguments))
}

func (m *messages) end() {
	m.stopBlock()
	reason := map[bool]string{false: "end_turn", true: "tool_use"}[m.open == "tool_use"]
	m.named("message_delta", object{"delta": object{"stop_reason": reason}, "usage": object{"output_tokens": outputTokens}})
	m.named("message_stop", object{})
}

// responses is OpenAI's Responses API, for Codex.
type responses struct {
	events
	items int
	// messageID and text are those of the open message.
	messageID string
	text      strings.Builder
}

func (*responses) history(body gjson.Result) []entry {
	return conversation(body.Get("input"), "content", `[@this].#(type%"*_call")#`)
}

func (r *responses) begin() {
	r.named("response.created", object{"response": object{"id": "response"}})
}

func (r *responses) item(stage string, item object) {
	r.named("response.output_item."+stage, object{"output_index": r.items, "item": item})
	if stage == "done" {
		r.items++
	}
}

func (r *responses) message(stage string, content []object) {
	r.item(stage, object{"type": "message", "id": r.messageID, "role": "assistant", "content": content})
}

func (r *responses) endMessage() {
	if r.messageID != "" {
		r.message("done", []object{{"type": "output_text", "text": r.text.String()}})
		r.messageID = ""
		r.text.Reset()
	}
}

func (r *responses) think(text string) {
	r.endMessage()
	id := "rs_" + rand.Text()
	r.item("added", object{"type": "reasoning", "id": id, "summary": []object{}})
	r.named("response.reasoning_summary_part.added", object{"item_id": id, "summary_index": 0})
	r.named("response.reasoning_summary_text.delta", object{"item_id": id, "summary_index": 0, "delta": text})
	r.item("done", object{"type": "reasoning", "id": id, "summary": []object{{"type": "summary_text", "text": text}}})
}

func (r *responses) say(text string) {
	if r.messageID == "" {
		r.messageID = "msg_" + rand.Text()
		r.message("added", []object{})
	}
	r.text.WriteString(text)
	r.named("response.output_text.delta", object{"item_id": r.messageID, "content_index": 0, "delta": text})
}

func (r *responses) call(tool toolCall) {
	r.endMessage()
	item := object{"id": "fc_" + rand.Text(), "call_id": "call_" + rand.Text(), "name": tool.name}
	if tool.namespace != "" {
		item["namespace"] = tool.namespace
	}
	if tool.text != "" {
		item["type"], item["input"] = "custom_tool_call", tool.text
	} else {
		item["type"], item["arguments"] = "function_call", encode(tool.arguments)
	}
	r.item("added", item)
	r.item("done", item)
}

func (r *responses) end() {
	r.endMessage()
	r.named("response.completed", object{"response": object{"id": "response", "usage": object{
		"input_tokens": inputTokens, "output_tokens": outputTokens, "total_tokens": inputTokens + outputTokens,
	}}})
}

// gemini is Google's streamGenerateContent API.
type gemini struct{ events }

func (*gemini) history(body gjson.Result) []entry {
	return conversation(body.Get("contents"), "parts", "parts.#.functionCall")
}

func (g *gemini) part(part object) {
	g.send(object{"candidates": []object{{"content": object{"role": "model", "parts": []object{part}}}}})
}

func (*gemini) begin()              {}
func (g *gemini) think(text string) { g.part(object{"text": text, "thought": true}) }
func (g *gemini) say(text string)   { g.part(object{"text": text}) }

func (g *gemini) call(tool toolCall) {
	g.part(object{"functionCall": object{"name": tool.name, "args": tool.arguments}})
}

func (g *gemini) end() {
	g.send(object{
		"candidates": []object{{"content": object{"role": "model", "parts": []object{{"text": ""}}}, "finishReason": "STOP"}},
		"usageMetadata": object{
			"promptTokenCount": inputTokens, "candidatesTokenCount": outputTokens, "totalTokenCount": inputTokens + outputTokens,
		},
	})
}
