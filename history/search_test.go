package history_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"reins/agents/junie/files/filestest"
	"reins/internal/api"
	"reins/internal/seeded"
	"reins/internal/transcript"
)

func marked(hit transcript.Hit) (text string) {
	for _, span := range hit.Snippet {
		if span.Match {
			span.Text = "<" + span.Text + ">"
		}
		text += span.Text
	}
	return text
}

func TestSearchFindsCodePathsAndIdeographs(t *testing.T) {
	w := newWorld(t)
	w.session("s", filestest.NewLog().
		Prompt("1", "Fix parseHTTPConfig in src/app/hello_world.py on GitHub").
		Command("c", "make", "\x1b[31merror\x1b[0m: this AND NOT that, NEAR \"quoted\" Café").
		Reply(strings.Repeat("padding ", 50)+"设置文件已修复。データベースを更新"))
	w.session("other", oneTurn())
	w.importAll()
	for query, want := range map[string]string{
		"parseHTTPConfig": "<parseHTTPConfig>", "parsehttpconfig": "<parseHTTPConfig>", "HTTPConfig": "parse<HTTPConfig>", "config": "<Config>",
		"github": "<GitHub>", "pars": "<pars>e", "app/hello_world.py": "src/<app/hello_world.py>", "helloWorld": "<hello>_<world>",
		"文件": "设置<文件>已", "修": "<修>", "データベース": "<データベース>を", "error": "<error>:", "cafe": "Café",
		`"quoted"`: `<"quoted">`, "AND NOT": "<AND> <NOT>", "NEAR(quoted": "<NEAR>", "this* -that": "<this>",
	} {
		list := w.list(api.HistoryQuery{Text: query})
		require.Len(t, list, 1, query)
		require.Contains(t, marked(list[0].Hits[0]), want, query)
	}
	for _, query := range []string{"件文", "alpha OR github", "text:alpha", `"`, "*", "alpha github"} {
		require.Empty(t, w.found(query), query)
	}
	require.Equal(t, []string{"other"}, w.found("title other"))
	seeded.Check(t, 100, func(r *rapid.T) {
		_, err := w.List(t.Context(), api.HistoryQuery{Text: rapid.String().Draw(r, "query")})
		require.NoError(r, err)
	})
}

func TestAVeryCommonWordStillReachesEveryConversation(t *testing.T) {
	const sessions, hits = 8, 3000 // more in all than a first page looks at
	w := newWorld(t)
	for i := range sessions {
		log := filestest.NewLog()
		for range hits + i%3 {
			log.Top("UserPromptEvent", fields{"prompt": "the"})
		}
		log.Save(t, w.home, fmt.Sprint(i), "t", fmt.Sprint("/", i))
	}
	w.importAll()
	var paged []string
	for offset := 0; offset < sessions; offset += 2 {
		paged = append(paged, w.ids(api.HistoryQuery{Text: "the", Limit: 2, Offset: offset})...)
	}
	require.Equal(t, w.found("the"), paged)
	require.Len(t, paged, sessions)
	oldest := w.list(api.HistoryQuery{Text: "the", Limit: 2, HistoryFilter: api.HistoryFilter{Dir: "/0"}})
	require.Equal(t, []any{hits, int64(1)}, []any{oldest[0].Matches, oldest[0].Hits[0].Seq})
}

func TestATabIsSearchableOnceItsItemsFinish(t *testing.T) {
	w := newWorld(t)
	head := transcript.Conversation{ID: "tab", Source: transcript.SourceTab, Agent: "claude", State: []byte("{}")}
	live, _, err := transcript.OpenLive(t.Context(), w.DB, head)
	require.NoError(t, err)
	put := func(item transcript.Item) {
		live.Put(item)
		require.NoError(t, live.Flush())
	}
	put(transcript.Item{ID: "1", Kind: transcript.User, Status: transcript.Done, Text: "alpha"})
	put(transcript.Item{ID: "2", Kind: transcript.Reply, Status: transcript.Running, Text: "beta"})
	require.Len(t, w.found("alpha"), 1)
	require.Empty(t, w.found("beta"))
	put(transcript.Item{ID: "2", Kind: transcript.Reply, Status: transcript.Done, Text: "beta"})
	require.Len(t, w.found("beta"), 1)
	_, err = live.RemoveFrom(2)
	require.NoError(t, err)
	require.Empty(t, w.found("beta"), "it was taken back")
}

func TestFiltersSortingAndStats(t *testing.T) {
	w := newWorld(t)
	save := func(id, dir, model string, tokens int, day time.Time, text string) {
		log := filestest.NewLog()
		log.Now = day.UnixMilli()
		log.Prompt(id, text).Usage(model, tokens, 0).Reply("common").Save(t, w.home, id, id, dir)
	}
	noon := time.Date(2026, 8, 1, 12, 0, 0, 0, time.Local)
	save("a", "/work/app", "claude-sonnet-5", 300, noon, "common")
	save("b", "/work/app/sub", "gpt-5", 500, noon.AddDate(0, 0, 1), "x")
	save("c", "/work/apple", "junie-lite", 100, noon.AddDate(0, 0, 2), "x")
	w.tab("t", "", noon.AddDate(0, 0, 3).UnixMilli(), 1, transcript.Item{ID: "1", Seq: 1, Kind: transcript.User, Status: transcript.Done})
	w.importAll()
	type filter = api.HistoryFilter
	for want, query := range map[string]api.HistoryQuery{
		"tcba": {}, "abct": {Sort: "oldest"}, "bact": {Sort: "cost"}, "tabc": {Sort: "title"}, "cb": {Limit: 2, Offset: 1},
		"ba": {HistoryFilter: filter{Dir: "/work/app/"}}, "tb": {HistoryFilter: filter{Model: "gpt-5"}}, "t": {HistoryFilter: filter{Source: "tab"}},
		"cba": {HistoryFilter: filter{Source: "junie"}}, "b": {HistoryFilter: filter{Since: "2026-08-02", Until: "2026-08-02"}},
		"a": {Text: "common", Limit: 1}, "c": {Text: "common", Sort: "newest", Limit: 1},
	} {
		require.Equal(t, want, strings.Join(w.ids(query), ""), query)
	}
	summary := func(rows []api.StatsRow) (names []string) {
		for _, row := range rows {
			names = append(names, strings.TrimSpace(row.Name+" "+row.Maker))
		}
		return names
	}
	stats := w.stats(filter{})
	require.Equal(t, []string{"gpt-5 OpenAI", "claude-sonnet-5 Anthropic", "junie-lite JetBrains"}, summary(stats.Models))
	require.EqualValues(t, 501, stats.Models[0].Usage.Input)
	require.Equal(t, []string{"junie JetBrains"}, summary(stats.Agents))
	require.Equal(t, []string{"2026-08-01", "2026-08-02", "2026-08-03", "2026-08-04"}, summary(stats.Days))
	require.Equal(t, []string{"/work/app/sub", "/work/app"}, summary(w.stats(filter{Dir: "/work/app"}).Folders))
}

func TestMarkdownKeepsOutputInsideItsFence(t *testing.T) {
	w := newWorld(t)
	w.session("s", filestest.NewLog().Prompt("1", "show").Command("c", "cat a.md", "```\n# inner").Reply("done"))
	w.importAll()
	var text strings.Builder
	require.NoError(t, w.WriteMarkdown(t.Context(), &text, w.detail("s")))
	require.Contains(t, text.String(), "## User\n\nshow\n\n### Tool\n\n```sh\ncat a.md\n```\n\n````\n```\n# inner\n````\n\n## Reply\n\ndone\n")
}
