package main

import (
	"bufio"
	"cmp"
	"encoding/json"
	"errors"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"reins/e2e/standin/script"
)

// servers gathers the MCP servers by name. As in Junie, "disabled" has no effect.
func (s *session) servers() map[string]gjson.Result {
	servers := map[string]gjson.Result{}
	for _, dir := range slices.Concat([]string{inHome("mcp"), filepath.Join(s.dir, ".junie", "mcp")}, flags.mcpLocations) {
		data, _ := os.ReadFile(filepath.Join(dir, "mcp.json"))
		maps.Copy(servers, gjson.GetBytes(data, "mcpServers").Map())
	}
	for _, server := range s.mcpServers {
		servers[server.Get("name").Str] = server
	}
	return servers
}

// callMCP plays `mcp SERVER/TOOL [JSON]` against the real server, over stdio.
func (t *turn) callMCP(s script.Step) {
	name, arguments, _ := strings.Cut(s.Arg, " ")
	server, tool, _ := strings.Cut(name, "/")
	input := json.RawMessage(cmp.Or(arguments, "{}"))
	block := object{"kind": "McpBlockUpdatedEvent", "toolName": name, "input": string(input)}
	t.show(block, "IN_PROGRESS")
	if brave, _ := t.level(); !t.permitted(block, name, object{"input": input}, brave != "on") {
		return
	}
	reply, err := t.askServer(t.servers()[server], object{"name": tool, "arguments": input})
	status := "COMPLETED"
	block["details"] = cmp.Or(reply.Get("result.content.0.text").Str, reply.Get("error.message").Str)
	if err != nil {
		block["details"] = err.Error()
	}
	if !reply.Get("result").Exists() || reply.Get("result.isError").Bool() {
		status = "FAILED"
	}
	t.show(block, status)
}

func (t *turn) askServer(server gjson.Result, params object) (gjson.Result, error) {
	cmd := exec.CommandContext(t.ctx, server.Get("command").Str)
	cmd.Dir, cmd.Env = t.dir, os.Environ()
	for _, arg := range server.Get("args").Array() {
		cmd.Args = append(cmd.Args, arg.Str)
	}
	// Files hold env as an object, ACP as a list of names and values.
	for key, value := range server.Get("env").ForEach {
		cmd.Env = append(cmd.Env, cmp.Or(key.Str, value.Get("name").Str)+"="+cmp.Or(value.Str, value.Get("value").Str))
	}
	stdin, stdout := must(cmd.StdinPipe()), bufio.NewReader(must(cmd.StdoutPipe()))
	if err := cmd.Start(); err != nil {
		return gjson.Result{}, err
	}
	defer func() { _, _ = stdin.Close(), cmd.Wait() }()
	hello := object{"protocolVersion": "2025-06-18", "capabilities": object{}, "clientInfo": object{"name": "junie", "version": version()}}
	_, _ = stdin.Write(jsonLine(object{"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": hello}))
	for {
		line, err := stdout.ReadBytes('\n')
		if err != nil {
			return gjson.Result{}, errors.New("the MCP server ended without an answer")
		}
		switch reply := gjson.ParseBytes(line); reply.Get("id").Int() {
		case 1:
			_, _ = stdin.Write(jsonLine(object{"jsonrpc": "2.0", "method": "notifications/initialized"}))
			_, _ = stdin.Write(jsonLine(object{"jsonrpc": "2.0", "id": 2, "method": "tools/call", "params": params}))
		case 2:
			return reply, nil
		}
	}
}
