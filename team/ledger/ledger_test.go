package ledger_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"reins/internal/api"
	"reins/team/ledger"
)

const quiet = 10 * time.Minute

// newTeam returns a ledger in which each key is a member in /repo. They are junie-1, junie-2 and so on.
func newTeam(keys ...string) *ledger.Ledger {
	l := ledger.New(func() time.Duration { return quiet })
	l.Identify("/repo", "root")
	for _, key := range keys {
		l.Join(key, api.TeamMember{Agent: "junie", Checkout: "/repo"})
	}
	return l
}

func files(names ...string) (targets []ledger.Target) {
	for _, name := range names {
		targets = append(targets, ledger.Target{Path: filepath.Join("/repo", name)})
	}
	return targets
}

func view(l *ledger.Ledger) api.Team { return l.Teams("/repo")[0] }

func TestFiftyMembersRacingLeaveOneHolder(t *testing.T) {
	for range 20 {
		l, start, won := newTeam(), make(chan struct{}), make(chan string, 50)
		var racing sync.WaitGroup
		for i := range 50 {
			key := fmt.Sprint(i)
			l.Join(key, api.TeamMember{Agent: "junie", Checkout: "/repo"})
			racing.Go(func() {
				<-start
				if i%2 == 0 && l.Edit(key, files("a")) == "" || i%2 == 1 && l.Claim(key, files("a"), "mine") == nil {
					won <- key
				}
			})
		}
		close(start)
		racing.Wait()
		require.Len(t, won, 1)
		require.Len(t, view(l).Claims, 1)
	}
}

func TestNoTwoMembersEverHoldOverlappingPaths(t *testing.T) {
	overlap := func(a, b string) bool {
		return a == "." || b == "." || strings.HasPrefix(a+"/", b+"/") || strings.HasPrefix(b+"/", a+"/")
	}
	rapid.Check(t, func(t *rapid.T) {
		l := newTeam("junie-1", "junie-2", "junie-3")
		for range 30 {
			who := rapid.SampledFrom([]string{"junie-1", "junie-2", "junie-3"}).Draw(t, "who")
			path := rapid.SampledFrom([]string{".", "a", "ab", "a/b", "a/b/c", "a/c"}).Draw(t, "path")
			taken := false
			for _, c := range view(l).Claims {
				taken = taken || c.Member != who && overlap(c.Path, path)
			}
			switch rapid.IntRange(0, 4).Draw(t, "step") {
			case 0:
				require.Equal(t, taken, l.Edit(who, files(path)) != "")
			case 1:
				require.Equal(t, taken, l.Claim(who, files(path), "mine") != nil)
			case 2:
				l.Edited(who, files(path), false)
			case 3:
				l.Release(who, files(path))
			case 4:
				l.Rest(who)
			}
			claims := view(l).Claims
			for _, a := range claims {
				for _, b := range claims {
					require.False(t, a.Member != b.Member && overlap(a.Path, b.Path), "%v and %v", a, b)
				}
			}
		}
	})
}

func TestAQuietMemberLosesItsClaimsAndThenItsPlace(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		l := newTeam("session")
		l.Join("tab", api.TeamMember{Agent: "junie", Checkout: "/repo", Tab: "t"})
		l.Edit("session", files("a"))
		time.Sleep(quiet - time.Second)
		l.Work("session")
		time.Sleep(quiet - time.Second)
		require.NotEmpty(t, l.Edit("tab", files("a")), "any call restarts the period")
		l.TakeNotices()

		time.Sleep(2 * time.Second)
		require.Equal(t, []ledger.Notice{{Tab: "t", Text: `The claim on "a" has ended. This tab can edit it now.`}}, l.TakeNotices())
		require.Contains(t, l.Inbox("session"), "Your claims ended after 10m0s of quiet")
		require.Len(t, view(l).Members, 2)

		time.Sleep(3 * time.Hour)
		require.Equal(t, []api.TeamMember{{ID: "junie-2", Agent: "junie", Checkout: "/repo", Tab: "t"}}, view(l).Members)
	})
}

func TestAnEditOfManyFilesIsWarnedOfEachClaimThatItMeets(t *testing.T) {
	l := newTeam("main")
	l.Identify("/repo/trees/x", "root")
	l.Join("nested", api.TeamMember{Agent: "junie", Checkout: "/repo/trees/x"})
	require.NoError(t, l.Claim("main", files("first", "apart", "last"), "mine"))

	require.Empty(t, l.Edit("nested", files("trees/x/first/a", "trees/x/first/b", "trees/x/free", "trees/x/last")))
	inbox := l.Inbox("nested")
	require.Equal(t, 2, strings.Count(inbox, "Warning"))
	require.Contains(t, inbox, `"first"`)
	require.Contains(t, inbox, `"last"`)
}

func TestAWorktreeInsideAClaimedFolderIsOnlyWarned(t *testing.T) {
	l := newTeam("main")
	l.Identify("/repo/trees/x", "root")
	l.Join("nested", api.TeamMember{Agent: "junie", Checkout: "/repo/trees/x"})
	l.Join("stranger", api.TeamMember{Agent: "junie", Checkout: "/elsewhere"})
	require.NoError(t, l.Claim("main", files("."), "everything"))

	require.Empty(t, l.Edit("nested", files("trees/x/a")))
	require.Contains(t, l.Inbox("nested"), "Warning")
	require.Empty(t, l.Edit("nested", files("trees/x/b")))
	require.Empty(t, l.Inbox("nested"), "once for each claim")
	require.Empty(t, l.Edit("stranger", []ledger.Target{{Path: "/elsewhere/a"}}))
	require.Empty(t, l.Brief("stranger", ledger.Prompt))
}

func TestBriefingsFollowTheNews(t *testing.T) {
	l := newTeam("a", "b")
	require.Empty(t, l.Brief("a", ledger.Prompt), "an idle member is no news")
	l.Edit("b", files("one"))
	require.Empty(t, l.Brief("a", ledger.TurnEnd))
	require.Contains(t, l.Brief("a", ledger.Tool), `junie-2 holds "one"`)
	l.Edit("b", files("two"))
	require.Empty(t, l.Brief("a", ledger.Tool))
	require.Contains(t, l.Brief("a", ledger.Prompt), `"one", "two"`)
	l.Rest("b")
	require.Contains(t, l.Brief("a", ledger.Prompt), "No other agent is at work")
	require.Empty(t, l.Brief("a", ledger.Prompt))
}

func TestAFloodKeepsBriefingsShortAndTheUsersWords(t *testing.T) {
	l := newTeam("a", "b")
	require.NoError(t, l.Post("root", "junie-1", "From the user"))
	for i := range 2 * ledger.MaxClaims {
		l.Edit("b", files(fmt.Sprint("file", i)))
		require.NoError(t, l.Send("b", "", fmt.Sprint("message ", i)))
	}
	require.Len(t, view(l).Claims, ledger.MaxClaims)
	briefing := l.Brief("a", ledger.Prompt)
	require.Contains(t, briefing, "From the user")
	require.Less(t, len(briefing), 1500)
	require.Contains(t, l.Inbox("a"), "message 1999")
	require.ErrorContains(t, l.Send("b", "", strings.Repeat("é", ledger.MaxMessage+1)), "over 2000 characters")
}

func TestAJoinerSpeaksOnlyForItself(t *testing.T) {
	l, link := newTeam("a"), ledger.Link{Repo: "root", Self: "desk", Other: "laptop"}
	told := api.TeamShare{}
	for i, id := range []string{"junie-1@laptop", "junie-1", "user", "user@desk", "junie-1@third", "two\nlines@laptop"} {
		told.Members = append(told.Members, api.TeamMember{ID: id, Working: true, Checkout: "/repo", Tab: "t"})
		told.Claims = append(told.Claims, api.TeamClaim{Member: id, Path: "a"})
		told.Messages = append(told.Messages, api.TeamMessage{ID: fmt.Sprint(i), From: id, Text: "Hello"})
	}
	l.Import(link, told)
	l.Forget(link)
	l.Import(link, told)
	team := view(l)
	require.Equal(t, []api.TeamMember{{ID: "junie-1@laptop", Working: true}}, team.Members[1:])
	require.Equal(t, told.Claims[:1], team.Claims)
	require.Equal(t, told.Messages[:1], team.Messages, "once, however often it is told")
	require.Empty(t, l.Edit("a", files("a")), "its claims never stop an edit")
}
