package bench

import (
	"fmt"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/stretchr/testify/require"

	"reins/agents/junie/files"
	"reins/agents/junie/files/filestest"
	"reins/internal/api"
)

func scaleHistory(s *scaled) {
	const (
		imports, again = "Import, 200 sessions of 90 items", "Import with nothing new, 200 sessions"
		list, search   = "History's list, 200 sessions", "Search, 18,000 items"
		stats, resume  = "Stats, 200 sessions", "Resume's list, 200 sessions"
		adopt          = "Adopting a session, 900 items"
	)
	const turnsInSession, callsInTurn = 10, 10
	generator, sessions := filestest.NewGenerator(uint64(*seed)), s.count(200)
	save := func(id, title, dir string, turns int, at int64) {
		log := filestest.NewLog()
		log.Now = at
		for range turns {
			generator.Turn(log, false)
			for range callsInTurn {
				log.Usage([]string{"gpt-5", "claude-sonnet-5"}[s.writer.IntN(2)], s.writer.IntN(2000), s.writer.IntN(200))
			}
		}
		log.Turn(id, "Finish", "The end.").Save(s.b, s.JunieHome, id, title, dir)
		// A log that was written just now would count as open elsewhere.
		require.NoError(s.b, os.Chtimes(files.LogPath(s.JunieHome, id), time.Time{}, time.UnixMilli(log.Now)))
	}
	for i := range sessions {
		const fiveADay = 24 * time.Hour / 5
		save(fmt.Sprint("session-", i), generator.Text(6), fmt.Sprint("/work/project-", i%s.count(10)), turnsInSession, filestest.Start-int64(i+1)*fiveADay.Milliseconds())
	}
	emptyArchive := func() {
		s.Quit()
		require.NoError(s.b, os.RemoveAll(s.Data))
		s.Serve()
	}
	s.Serve()
	s.page("import", map[string]string{"SESSIONS": fmt.Sprint(sessions)}, map[string]string{"import": imports})
	s.each(1, emptyArchive).command(imports, fmt.Sprintf(`"added":%d`, sessions), "history", "import", "--json")
	importing := func(count string) func() {
		return func() {
			s.call(http.MethodPost, "/api/history/import", api.ImportRequest{}, fmt.Sprintf(`"%s":%d`, count, sessions))
		}
	}
	s.each(1, emptyArchive).row(imports, "API", importing("added"))
	s.Restart()
	s.row(again, "API", importing("unchanged"))
	s.command(again, fmt.Sprint(sessions), "history", "import")

	s.get(list, "/api/history/conversations?limit=30", "session-1")
	s.command(list, "session-1", "history", "list")
	// The commonest word of a sample is about the hardest to search for.
	word, counts := "", map[string]int{}
	for candidate := range strings.FieldsSeq(generator.Text(1000)) {
		if counts[candidate]++; counts[candidate] > counts[word] {
			word = candidate
		}
	}
	s.get(search, "/api/history/conversations?limit=30&q="+url.QueryEscape(word), "snippet")
	s.command(search, word, "history", "search", word)
	s.get(stats, "/api/history/stats", "gpt-5")
	s.command(stats, "gpt-5", "history", "stats")

	for _, through := range []string{"API", "Command", "Page"} {
		save(through, "Adopted through "+through, s.Project, s.count(100), filestest.Start)
	}
	s.get(resume, "/api/sessions?agent=junie", "session-1")
	s.command(resume, "session-1", "tab", "sessions", "--agent", "junie")
	s.each(1, func() {}).row(adopt, "API", func() {
		s.call(http.MethodPost, "/api/tabs/adopt", api.Adoption{Agent: "junie", SessionID: "API", Trust: true}, "Adopted")
	})
	s.each(1, func() {}).command(adopt, "Adopted", "tab", "adopt", "junie", "Command", "--json")
	s.page("history", map[string]string{"WORD": word}, map[string]string{"list": list, "search": search, "stats": stats, "resume": resume, "adopt": adopt})

	save("long", "Long", "/work/project-0", s.count(500), filestest.Start)
	s.Run("history", "import")
	s.get("Export, 4,500 items", "/api/history/conversations/long/markdown", "The end.")
	s.each(1, func() {}).row("Deleting, 4,500 items", "API", func() { s.call(http.MethodDelete, "/api/history/conversations/long", nil, "") })

	for range sessions {
		generator.Chat(s.b, filepath.Join(s.JunieHome, ".matterhorn"))
	}
	s.Env["REINS_JUNIE_IDE_ROOTS"] = s.JunieHome
	s.each(1, emptyArchive).command("Import, 200 IDE chats", fmt.Sprintf(`"added":%d`, sessions), "history", "import", "--source", api.SourceIDE, "--json")
}
