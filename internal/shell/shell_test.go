package shell_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"reins/internal/shell"
)

func parse(t *testing.T, source string) shell.Line {
	t.Helper()
	line, err := shell.Parse(source)
	require.NoError(t, err, source)
	return line
}

func TestCommandsIncludeChainsAndSubstitutions(t *testing.T) {
	for source, want := range map[string][]string{
		`go test ./... && git push || echo "no"`: {"go test ./...", "git push", `echo "no"`},
		"a | b; c & d":                           {"a", "b", "c", "d"},
		"echo $(rm -rf x) `id`":                  {"echo $(rm -rf x) `id`", "rm -rf x", "id"},
		`echo "$(a "$(b)")"`:                     {`echo "$(a "$(b)")"`, `a "$(b)"`, "b"},
		"diff <(a) b > $(c)":                     {"diff <(a) b", "a", "c"},
		"A=1 make; export B=$(c)":                {"A=1 make", "export B=$(c)", "c"},
		"if a; then (b); fi":                     {"a", "b"},
		"echo 'a && b'":                          {"echo 'a && b'"},
		"":                                       nil,
	} {
		var got []string
		for _, command := range parse(t, source).Commands {
			got = append(got, command.Source)
		}
		require.Equal(t, want, got, source)
	}
}

func TestArgsLoseTheirQuotes(t *testing.T) {
	line := parse(t, `g"i"t 'a b' c\ d "e\"\n" $HOME`)
	require.Equal(t, []string{"git", "a b", "c d", `e"\n`, "$HOME"}, line.Commands[0].Args)
}

func TestMultiLine(t *testing.T) {
	for source, want := range map[string]bool{
		"a\nb": true, "a &&\nb": true, "cat <<E\nx\nE": true, "a\r\nb": true,
		"a\n": false, "a \\\n b": false, "a 'x\ny'": false, "a \"x\ny\"": false,
	} {
		require.Equal(t, want, parse(t, source).MultiLine, source)
	}
}

func TestReadOnly(t *testing.T) {
	for _, source := range []string{
		"ls", "ls -la src", "cat a.go | head -20", "tail -n 5 log && pwd", "wc -l *.go", "echo hi; true",
		`grep -rn "a.*b" src --include='*.go'`, "rg -n foo", "find . -name '*.go' -not -path './x/*'",
		"sed -n '1,20p' a", "sort -u a | uniq -c", "ls 2>/dev/null", "ls 2>&1", "wc -l < a", "cd src && ls",
		"git status -s", "git --no-pager log --oneline -5", "git diff HEAD~1 -- a", "git branch -a",
	} {
		require.True(t, parse(t, source).ReadOnly, source)
	}
}

func TestNotReadOnly(t *testing.T) {
	for kind, sources := range map[string][]string{
		"other programs": {"", "touch a", "./ls", "/tmp/cat a", "env", "printenv", "set", "export", "xargs cat", "sudo ls", "sh -c ls", "l? a"},
		"chains":         {"ls; rm a", "ls && rm a", "ls | sh", "ls &", "ls\nrm a", "ls\rrm a", "ls # ; rm a", "ls() { rm a; }; ls"},
		"redirections":   {"ls > a", "ls >> a", "ls &> a", "ls >| a", "ls >& a", "cat <> a", "> a", "ls {fd}>/dev/null", "cat <<< a"},
		"expansions": {
			"echo $KEY", `echo "${KEY}"`, "cat $(a)", "cat `a`", "cat <(a)", "cat ~/a", "cat {a,b}", `cat $'\x2eenv'`,
			"cat .en[v]", "cat **/a", "cat =ls", "echo *", "echo $((a=1))", "PATH=. ls", "A=1", "cat < $A", "echo !!",
		},
		"options that write": {
			"sort -o a b", "sort -uo a b", "sort --output=a b", "sort --out=a b", "uniq a b", "uniq *", "sed -i s/a/b/ c",
			"sed -n 'w a' b", "sed -n '1p;w ap' b", "find . -delete", "find . -fprint a", "tree -o a", "file -C",
			"git diff --output=a", "git log --output a", "git branch new", "git branch -D main", "git checkout .", "git stash",
		},
		"options that execute": {
			"find . -exec rm {} +", "find . -name a -ok rm ';'", "find . -name *", "sed -n '1e id' a", "rg --pre=sh a", "rg -z a",
			"sort --compress-program=sh a", "git -c core.pager=sh log", "git -C sub status", "git diff --ext-diff", "git grep -O a",
		},
		"options that read more": {
			"grep -R a .", "grep -f a b", "grep *", "rg -L a", "find -L .", "wc --files0-from=a", "diff -r a b", "ls -RL",
			"git diff --no-index a b", "git blame --contents a b", "git show :.env", "git diff '.en*'", "git remote -v", "head -n * a",
		},
		"an uncertain folder": {"cd a; ls", "cd a || ls", "cd a | ls && ls", "ls && cd a && ls", "cd && ls", "cd - && ls", "cd a/.. && ls", "cd a"},
	} {
		for _, source := range sources {
			require.False(t, parse(t, source).ReadOnly, "%s: %s", kind, source)
		}
	}
}

func TestReads(t *testing.T) {
	for source, want := range map[string][]shell.Read{
		"cat a 'b c' - < d":  {{Path: "a"}, {Path: "b c"}, {Path: "d"}},
		"head -n 5 -- -a":    {{Path: "-a"}},
		"head a -n .env":     {{Path: "a"}, {Path: ".env"}},
		"grep -A 2 pat a":    {{Path: "a"}},
		"grep -e pat a":      {{Path: "a"}},
		"grep -r pat":        {{Path: ".", Reach: shell.All}},
		"rg pat src":         {{Path: "src", Reach: shell.Visible}},
		"rg -g '*' pat":      {{Path: ".", Reach: shell.All}},
		"cd sub && cat *.go": {{Path: "sub/*.go", Glob: true}},
		"git show HEAD:.env": {{Path: ".env"}},
	} {
		require.Equal(t, want, parse(t, source).Reads, source)
	}
}

func TestWrites(t *testing.T) {
	for source, want := range map[string][]string{
		"echo x > a 2>&1 >> 'b c'":       {"a", "b c"},
		"cat > a <<E\nx\nE":              {"a"},
		"make | tee -a log > /dev/null":  {"log"},
		"rm -rf a -- -b $C":              {"a", "-b"},
		"cp -r a b":                      {"b"},
		"mv a b dir":                     {"a", "b", "dir/a", "dir/b"},
		"sed -i 's/a/b/' c d":            {"c", "d"},
		"sed -i '' -e s/a/b/ c":          {"c"},
		"sed -i.bak s/a/b/ c":            {"c"},
		"perl -pi -e 's/a/b/' c":         {"c"},
		"cd sub && touch -d today a /b":  {"sub/a", "/b"},
		"(cd sub && rm a); rm b":         {"sub/a", "b"},
		"git restore --staged a":         nil,
		"git rm --cached a":              nil,
		"git restore -SW --source x a":   {"a"},
		"git checkout main -- a":         {"a"},
		"bash -c 'echo x > a'":           {"a"},
		"sed s/a/b/ c; git checkout dev": nil,
	} {
		require.Equal(t, want, parse(t, source).Writes, source)
	}
}

func TestBadInputIsRefused(t *testing.T) {
	_, err := shell.Parse("echo 'open")
	require.ErrorContains(t, err, "not a valid shell command")
	_, err = shell.Parse(strings.Repeat("(", 1<<20))
	require.ErrorContains(t, err, "longer than")
}

func TestReadOnlyLinesWriteNothing(t *testing.T) {
	pieces := strings.Fields("ls cat git sed grep cd cp mv rm -i -e -n -- a '' \"b\" $( ) ` ; && | > < << * \\ é # { }")
	rapid.Check(t, func(t *rapid.T) {
		words := rapid.SliceOfN(rapid.SampledFrom(append(pieces, "\n")), 0, 8).Draw(t, "words")
		if line, err := shell.Parse(strings.Join(words, " ")); err == nil && line.ReadOnly {
			require.Empty(t, line.Writes)
		}
	})
}
