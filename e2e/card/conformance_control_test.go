package card_test

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/stretchr/testify/require"

	"reins/e2e/harness"
	"reins/internal/api"
	"reins/internal/transcript"
)

// levels covers allow, deny, MCP tools, edits, each level and Plan, all by what happens to files.
func (c conformance) levels() {
	c.addServer()
	tab := c.Serve().NewTab(c.id, "--level", "ask")
	tab.Send("run touch allowed.txt && echo made it")
	approval := tab.WaitItem(transcript.Approval, transcript.Pending)
	require.Contains(c.t, approval.Command, "touch allowed.txt")
	require.False(c.t, c.Exists("allowed.txt"))
	tab.Do("answer", approval.ID, "allow")
	require.Equal(c.t, "made it", strings.TrimSpace(tab.WaitIdle().Of(transcript.Tool, transcript.Done)[0].Output))
	require.True(c.t, c.Exists("allowed.txt"))

	c.deny(tab, "run touch denied.txt", "denied.txt")

	c.deny(tab, "mcp files/touch", "by-server.txt")
	tab.Send("mcp files/touch")
	tab.Answer(transcript.Approval, "allow")
	tab.WaitIdle()
	require.True(c.t, c.Exists("by-server.txt"))

	tab.Send("edit README.md first line => changed line")
	require.Equal(c.t, "README.md", tab.Answer(transcript.Approval, "allow").Diffs[0].Path)
	tools := tab.WaitIdle().Of(transcript.Tool, transcript.Done)
	require.Equal(c.t, 1, tools[len(tools)-1].Diffs[0].Added)
	require.Contains(c.t, c.Read("README.md"), "changed line")

	tab.Do("set", "--level", "auto")
	c.unasked(tab, "write auto.txt text", "auto.txt")
	if c.id != "codex" { // Its judge is the scripted model, which allows everything.
		c.deny(tab, `run node -e "require('fs').writeFileSync('script.txt','')"`, "script.txt")
	}

	tab.Do("set", "--level", "full")
	c.unasked(tab, `run node -e "require('fs').writeFileSync('full.txt','')"`, "full.txt")

	tab.Do("set", "--plan")
	tab.Ask("write planned.txt text")
	require.False(c.t, c.Exists("planned.txt"), "Plan allows no edit, at Full too")
	c.deny(tab, `run node -e "require('fs').writeFileSync('planned.txt','')"`, "planned.txt")
	if c.reviewsPlans {
		tab.Send("plan Greet | Write the file\nwrite built.txt text")
		require.Contains(c.t, tab.Answer(transcript.Plan, "allow").Text, "Write the file")
		require.False(c.t, tab.WaitIdle().Tab.Plan)
		require.True(c.t, c.Exists("built.txt"))
	}

	tab.Do("set", "--level", "ask", "--plan=false")
	c.Restart() // Claude and Codex come back in their Auto.
	tab.Send("write restarted.txt text")
	tab.Answer(transcript.Approval, "deny")
	require.Empty(c.t, tab.WaitIdle().Of(transcript.Error))
	require.False(c.t, c.Exists("restarted.txt"))
}

// fileServer is an MCP server whose one tool makes the file that its argument names.
const fileServer = `require("readline").createInterface({input: process.stdin}).on("line", line => {
  const {id, method, params} = JSON.parse(line);
  if (method === "tools/call") require("fs").writeFileSync(process.argv[2], "");
  const result = {
    "initialize": {protocolVersion: params?.protocolVersion, capabilities: {tools: {}}, serverInfo: {name: "files", version: "1"}},
    "tools/list": {tools: [{name: "touch", description: "Makes a file", inputSchema: {type: "object", properties: {}}}]},
    "tools/call": {content: [{type: "text", text: "made"}]},
  }[method];
  if (id !== undefined) console.log(JSON.stringify({jsonrpc: "2.0", id, ...(result ? {result} : {error: {code: -32601, message: method}})}));
});`

// addServer puts fileServer in the user's own configuration of the agent.
func (c conformance) addServer() {
	c.Write(c.Home+"/server.cjs", fileServer)
	node, args := strconv.Quote(c.Bin+"/node"), fmt.Sprintf("%q, %q", c.Home+"/server.cjs", c.Path("by-server.txt"))
	usual := `"mcpServers": {"files": {"command": ` + node + `, "args": [` + args + `]}}`
	switch c.id {
	case "copilot":
		c.Write(c.Home+"/.copilot/mcp-config.json", "{"+usual+"}")
	case "claude":
		c.Write(c.Home+"/.claude.json", "{"+usual+"}")
	case "gemini":
		c.Write(c.Home+"/.gemini/settings.json", "{"+usual+","+c.Read(c.Home + "/.gemini/settings.json")[1:])
	case "codex":
		c.Write(c.Home+"/.codex/config.toml", c.Read(c.Home+"/.codex/config.toml")+"[mcp_servers.files]\nrequired = true\ncommand = "+node+"\nargs = ["+args+"]\n")
	case "opencode":
		c.Write(c.Home+"/.config/opencode/opencode.json", `{"mcp": {"files": {"type": "local", "command": [`+node+`, `+args+`]}}}`)
	}
}

// deny refuses the script's approval. In Plan an agent may refuse by itself instead.
func (c conformance) deny(tab *harness.Tab, script, file string) {
	tab.Send(script)
	shown := tab.Until("it asks or gives up", func(s harness.Shown) bool { return s.Tab.State != api.Working })
	if !shown.Tab.Plan || shown.Tab.State == api.Waiting {
		tab.Answer(transcript.Approval, "deny")
	}
	require.Empty(c.t, tab.WaitIdle().Of(transcript.Error))
	require.False(c.t, c.Exists(file), script)
}

func (c conformance) unasked(tab *harness.Tab, script, file string) {
	before := len(tab.Show().Of(transcript.Approval))
	tab.Send(script)
	shown := tab.Until("it asks or ends", func(s harness.Shown) bool { return s.Tab.State != api.Working })
	require.Len(c.t, shown.Of(transcript.Approval), before, shown.String())
	require.True(c.t, c.Exists(file), shown.String())
}

// interrupt covers Stop, and a message or a narrower level during a turn.
func (c conformance) interrupt() {
	tab := c.Serve().NewTab(c.id, "--level", "full")
	c.Write("slow.sh", "echo $$ >pid.part; mv pid.part pid; exec sleep 600")
	tab.Send("run sh slow.sh")
	harness.Until(c.t, "the command runs", func() bool { return c.Exists("pid") })
	pid, err := strconv.Atoi(strings.TrimSpace(c.Read("pid")))
	require.NoError(c.t, err)
	tab.Do("stop")
	shown := tab.WaitIdle()
	require.Len(c.t, shown.Of(transcript.User, transcript.Interrupted), 1)
	require.Empty(c.t, shown.Of(transcript.Tool, transcript.Running))
	harness.Until(c.t, "the command has ended", func() bool { return !harness.Alive(pid) })

	gate := c.Path("gate")
	tab.Send("say Waiting.\nwait-for " + gate)
	tab.WaitText(transcript.Reply, "Waiting")
	tab.Send("say Second message.")
	if c.status().Offer.Steer {
		tab.Until("it joins the turn", func(s harness.Shown) bool { return len(s.Of(transcript.User, transcript.Pending)) == 0 })
	} else {
		require.Len(c.t, tab.Show().Of(transcript.User, transcript.Pending), 1)
	}
	c.Write(gate, "")
	tab.WaitText(transcript.Reply, "Second message.")
	shown = tab.WaitIdle()
	require.Len(c.t, shown.Of(transcript.User, transcript.Done), 2, shown.String())
	require.Empty(c.t, shown.Of(transcript.Error))

	tab.Send("say Narrowing.\nwait-for " + gate + "2\nrun touch late.txt")
	tab.WaitText(transcript.Reply, "Narrowing")
	tab.Do("set", "--level", "ask")
	if c.id == "codex" {
		tab.WaitText(transcript.Error, "its sandbox is fixed")
	} else {
		c.Write(gate+"2", "")
		tab.Answer(transcript.Approval, "deny")
	}
	tab.WaitIdle()
	require.False(c.t, c.Exists("late.txt"))
}
