package api

import (
	"reins/internal/transcript"
	"reins/internal/workspace"
)

// The sources of conversations besides transcript.SourceTab.
const (
	SourceCLI = "junie-cli"
	SourceIDE = "junie-ide"
)

// HistoryFilter narrows a list of conversations, or the statistics.
type HistoryFilter struct {
	Source string `query:"source" enum:"junie,junie-cli,junie-ide,tab" doc:"junie stands for both of its sources"`
	Dir    string `query:"dir" doc:"This folder, or one inside it"`
	Model  string `query:"model"`
	Since  string `query:"since" doc:"all, a date such as 2026-08-01, or an age such as 12h, 30d or 8w"`
	Until  string `query:"until" doc:"As since. A date includes that day."`
}

// HistoryQuery asks for a page of conversations.
type HistoryQuery struct {
	HistoryFilter
	Text   string `query:"q" maxLength:"500" doc:"Words that one message must all hold. There are no operators."`
	Sort   string `query:"sort" enum:"best,newest,oldest,cost,title" doc:"By default, best in a search and newest otherwise"`
	Limit  int    `query:"limit" minimum:"0" doc:"0 lists all"`
	Offset int    `query:"offset" minimum:"0"`
}

// Archived is a conversation in a list.
type Archived struct {
	transcript.Conversation
	Migrated bool             `json:"migrated,omitempty" doc:"It began in the IDE and went on in the CLI"`
	Usage    transcript.Usage `json:"usage" doc:"The cost is the agent's own estimate"`
	Models   []string         `json:"models"`
	Matches  int              `json:"matches,omitempty" doc:"How many items the search found"`
	Hits     []transcript.Hit `json:"hits,omitempty" doc:"The first few of them"`
}

// ArchivedDetail is all that is known of a conversation besides its items.
type ArchivedDetail struct {
	Archived
	transcript.Facts
	ForkedFrom string `json:"forkedFrom,omitempty" doc:"The conversation that holds what came before"`
	DirExists  bool   `json:"dirExists" doc:"Otherwise, continuing it needs a folder"`
	Resume     string `json:"resume,omitempty" doc:"The command that continues it in a terminal"`
}

// ArchivedTranscript is a conversation with all its items, in full.
type ArchivedTranscript struct {
	Conversation ArchivedDetail    `json:"conversation"`
	Items        []transcript.Item `json:"items"`
}

// Continuation asks for a tab that carries on from a conversation.
type Continuation struct {
	Dir   string `json:"dir,omitempty" doc:"Where the conversation's own folder is unknown or gone"`
	Trust bool   `json:"trust,omitempty"`
}

// ImportRequest says what to import.
type ImportRequest struct {
	Source string `json:"source,omitempty" enum:"junie,junie-cli,junie-ide"`
	Since  string `json:"since,omitempty" doc:"Leave out what has not changed since; as in a filter"`
	Reread bool   `json:"reread,omitempty" doc:"Also parse the archive's own raw copies again"`
}

// ImportReport says what an import did.
type ImportReport struct {
	Added     int          `json:"added"`
	Updated   int          `json:"updated"`
	Unchanged int          `json:"unchanged"`
	Skips     []ImportSkip `json:"skips"`
}

// ImportSkip is something that an import left out, wholly or in part.
type ImportSkip struct {
	Path   string `json:"path"`
	Reason string `json:"reason"`
}

// ImportProgress is how far an import has come, in bytes. The total is 0 while none runs.
type ImportProgress struct {
	Done  int64 `json:"done"`
	Total int64 `json:"total"`
}

// ArchiveStatus describes the archive as a whole.
type ArchiveStatus struct {
	Imported int      `json:"imported" doc:"Conversations that are not tabs"`
	Bytes    int64    `json:"bytes" doc:"The database, tabs included"`
	RawBytes int64    `json:"rawBytes" doc:"The part of it that is compressed raw copies"`
	Places   []string `json:"places" doc:"Where imports look"`
	Dirs     []string `json:"dirs"`
	Models   []string `json:"models"`
}

// Stats is usage, added up in several ways. Days are the workstation's.
type Stats struct {
	Total   transcript.Usage `json:"total"`
	Days    []StatsRow       `json:"days" doc:"In order; those without usage are left out"`
	Models  []StatsRow       `json:"models"`
	Folders []StatsRow       `json:"folders"`
	Agents  []StatsRow       `json:"agents"`
}

// StatsRow is the usage of one day, model, folder or agent.
type StatsRow struct {
	Name  string           `json:"name"`
	Maker string           `json:"maker,omitempty"`
	Usage transcript.Usage `json:"usage"`
}

// MemoryFile is a file that has been backed up.
type MemoryFile struct {
	Path     string          `json:"path"`
	Project  string          `json:"project" doc:"Empty for a file of the Junie home"`
	Kind     string          `json:"kind" enum:"guidelines,agent,command,memory"`
	Versions []MemoryVersion `json:"versions" doc:"Newest first"`
}

// MemoryVersion is one state of a file.
type MemoryVersion struct {
	ID   int64 `json:"id"`
	At   int64 `json:"at"`
	Gone bool  `json:"gone,omitempty" doc:"The file had been deleted"`
}

// MemoryText is a version's text, and how it differs from the version before.
type MemoryText struct {
	Text string         `json:"text"`
	Diff workspace.Diff `json:"diff"`
}

// MemoryBackup says what a backup did.
type MemoryBackup struct {
	Saved     []string `json:"saved" doc:"The files that have a new version"`
	Unchanged int      `json:"unchanged"`
	Problems  []string `json:"problems"`
}
