package history

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"maps"

	"reins/agents/junie/files"
	"reins/internal/store"
	"reins/internal/transcript"
)

// readCalls takes the tool arguments and images of the saved state. Junie compacts that, so the
// calls that it has dropped are kept from earlier imports.
func (c *conversion) readCalls(ctx context.Context) error {
	var calls, fresh []files.Call
	if c.before.Home != "" {
		if err := c.raw.loadJSON(ctx, c.id, rawCalls, &calls); err != nil {
			return err
		}
	}
	var err error
	if c.session != nil && !isSequel(c.id) { // the state does not say which calls were the tab's
		fresh, err = c.reader.SavedCalls(*c.session)
	}
	seen := map[string]bool{}
	for _, call := range calls {
		seen[fmt.Sprint(call.IDs)] = true
	}
	for _, call := range fresh {
		if !seen[fmt.Sprint(call.IDs)] {
			calls, c.next.files = append(calls, call), append(c.next.files, call.Images...)
		}
	}
	c.next.calls, c.next.callSeq = calls, c.now.Seq+1
	c.now.Seq += int64(len(calls))
	if len(calls) > len(seen) {
		err = errors.Join(err, c.next.keepJSON(rawCalls, calls))
	}
	return err
}

// saveCalls adds the calls' arguments and images to their steps, which may be from an earlier import.
// Images whose step cannot be told get a card of their own, at the end.
func (c *change) saveCalls(ctx context.Context, tx *store.Statements) error {
	patched := transcript.Batch{Conversation: c.Conversation}
	for i, call := range c.calls {
		var stored []byte
		if err := tx.Each(ctx, func(row *sql.Rows) error { return row.Scan(&stored) },
			"SELECT coalesce(whole, preview) FROM items WHERE conversation = ? AND id IN (?, ?) AND kind = 'tool' LIMIT 1",
			c.Conversation.ID, call.IDs[0], call.IDs[1]); err != nil {
			return err
		}
		item := transcript.Item{ID: call.IDs[0], Seq: c.callSeq + int64(i), Kind: transcript.Tool, Status: transcript.Done, Action: transcript.Other, Title: call.Name}
		if stored != nil {
			if err := json.Unmarshal(stored, &item); err != nil {
				return err
			}
		} else if len(call.Images) == 0 {
			continue
		}
		item.Input, item.Attachments = call.Arguments, nil
		for _, image := range call.Images {
			item.Attachments = append(item.Attachments, image.Attachment)
		}
		if encoded, _ := json.Marshal(item); string(encoded) != string(stored) {
			patched.Items = append(patched.Items, item)
		}
	}
	maps.Copy(c.documents.Texts, patched.Documents().Texts)
	rows, err := patched.Encode()
	if err != nil {
		return err
	}
	return rows.Save(ctx, tx)
}
