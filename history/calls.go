package history

import (
	"cmp"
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
	c.placeCalls(calls)
	if len(calls) > len(seen) {
		err = errors.Join(err, c.next.keepJSON(rawCalls, calls))
	}
	return err
}

// placeCalls adds the calls to their steps where those are still at hand, and leaves the rest to the writer.
func (c *conversion) placeCalls(calls []files.Call) {
	steps := map[string]*transcript.Item{}
	for at, item := range c.next.Items {
		if item.Kind == transcript.Tool {
			steps[item.ID] = &c.next.Items[at]
		}
	}
	for _, call := range calls {
		if step := cmp.Or(steps[call.IDs[0]], steps[call.IDs[1]]); step != nil {
			addCall(step, call)
		} else {
			c.next.calls = append(c.next.calls, call)
		}
	}
	c.next.callSeq = c.now.Seq + 1
	c.now.Seq += int64(len(c.next.calls))
}

func addCall(step *transcript.Item, call files.Call) {
	step.Input, step.Attachments = call.Arguments, nil
	for _, image := range call.Images {
		step.Attachments = append(step.Attachments, image.Attachment)
	}
}

// saveCalls adds the calls to steps that are stored already, perhaps by an earlier import.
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
		addCall(&item, call)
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
