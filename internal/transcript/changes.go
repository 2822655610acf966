package transcript

// Changes brings a client's copy of a transcript up to a revision.
type Changes struct {
	Rev     int64    `json:"rev"`
	Reset   bool     `json:"reset,omitempty" doc:"Drop what you hold: items are the last page, and every older item that is still open"`
	Before  int64    `json:"before,omitempty" doc:"With reset: where to page back from; absent at the start of the transcript"`
	Items   []Item   `json:"items,omitempty" doc:"New or changed. Order them by seq."`
	Appends []Append `json:"appends,omitempty"`
	Removed []string `json:"removed,omitempty"`
}

// Append is text added to the end of an item that this stream has already sent.
type Append struct {
	ID   string `json:"id"`
	Text string `json:"text"`
}
