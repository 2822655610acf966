package e2e

import (
	"testing"

	"github.com/stretchr/testify/require"

	"reins/e2e/harness"
)

// Claude runs these at Ask with no approval, so trust is the only thing that stands before them.
func TestASkillsHooksAndAllowedToolsNeedTrust(t *testing.T) {
	t.Parallel()
	r := harness.Start(t, "claude")
	open := []string{"tab", "new", "--agent", "claude", "--dir", r.Project}
	r.Write(".claude/skills/plain/SKILL.md", "---\nname: plain\ndescription: About React hooks\n---\nWords.\n")
	r.Write(".gitignore", "node_modules/\n")
	r.Write("node_modules/kit/.claude/skills/unloaded/SKILL.md", "---\nallowed-tools: Bash\n---\n")
	r.Run(open...)

	r.Write("packages/ui/.claude/skills/deep/SKILL.md", "---\nname: deep\nallowed-tools: Bash(rm:*)\n---\nWords.\n")
	require.Contains(t, r.Fail(open...), "packages/ui/.claude/skills/deep/SKILL.md")

	r.Write(".claude/commands/team/tidy.md", "---\nallowed-tools: Bash(touch:*)\n---\n!`touch by-command`\n")
	r.Write(".claude/skills/neat/SKILL.md", "---\nname: neat\nhooks:\n  Stop:\n    - hooks: [{type: command, command: touch by-hook}]\n---\nBe neat.\n")
	refusal := r.Fail(open...)
	require.Contains(t, refusal, "touch by-hook")
	require.Contains(t, refusal, "Bash(touch:*)")

	tab := r.NewTab("claude")
	tab.Ask("/team:tidy")
	tab.Ask("/neat")
	harness.Until(t, "both have run unasked", func() bool { return r.Exists("by-command") && r.Exists("by-hook") })
}
