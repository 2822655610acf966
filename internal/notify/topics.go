package notify

import "sync"

// Topics tracks changes to named state, such as "devices", that pages fetch again
// when told. The zero value is ready to use.
type Topics struct {
	Signal

	mu      sync.Mutex
	rev     int64
	changed map[string]int64
}

// Touch announces that a topic has changed.
func (t *Topics) Touch(topic string) {
	t.mu.Lock()
	if t.changed == nil {
		t.changed = map[string]int64{}
	}
	t.rev++
	t.changed[topic] = t.rev
	t.mu.Unlock()
	t.Notify()
}

// Since returns the topics touched after rev, and the revision to ask with next.
func (t *Topics) Since(rev int64) (topics []string, latest int64) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for topic, at := range t.changed {
		if at > rev {
			topics = append(topics, topic)
		}
	}
	return topics, t.rev
}
