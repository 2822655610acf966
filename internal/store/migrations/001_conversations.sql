-- Times are milliseconds since 1970.

CREATE TABLE settings (
    key   TEXT PRIMARY KEY,
    value TEXT NOT NULL
) STRICT, WITHOUT ROWID;

CREATE TABLE conversations (
    id         TEXT PRIMARY KEY,
    source     TEXT NOT NULL,
    agent      TEXT NOT NULL,
    session_id TEXT NOT NULL,
    title      TEXT NOT NULL,
    dir        TEXT NOT NULL,
    created_at INTEGER NOT NULL,
    updated_at INTEGER NOT NULL,
    -- JSON that belongs to the source: a tab's state, or an import's position.
    state      TEXT NOT NULL
) STRICT;
CREATE INDEX conversations_by_source ON conversations (source, updated_at);

-- Every agent session that a tab has used. A tab can go through several.
CREATE TABLE tab_sessions (
    session_id   TEXT NOT NULL,
    conversation TEXT NOT NULL REFERENCES conversations ON DELETE CASCADE,
    PRIMARY KEY (session_id, conversation)
) STRICT, WITHOUT ROWID;

CREATE TABLE items (
    key          INTEGER PRIMARY KEY,
    conversation TEXT NOT NULL REFERENCES conversations ON DELETE CASCADE,
    id           TEXT NOT NULL,
    seq          INTEGER NOT NULL,
    rev          INTEGER NOT NULL,
    kind         TEXT NOT NULL,
    -- An item's status, or 'removed' for one kept only so that clients learn of it.
    status       TEXT NOT NULL,
    -- The item as JSON, clipped to what a page carries.
    preview      TEXT NOT NULL,
    -- The item in full, where that differs. Last, so that reading a page never loads it.
    whole        TEXT,
    UNIQUE (conversation, id)
) STRICT;
CREATE INDEX items_in_order ON items (conversation, seq);
CREATE INDEX items_by_change ON items (conversation, rev) WHERE rev > 0;
CREATE INDEX items_open ON items (conversation) WHERE status IN ('pending', 'running');

CREATE TABLE usage (
    conversation TEXT NOT NULL REFERENCES conversations ON DELETE CASCADE,
    at           INTEGER NOT NULL,
    agent        TEXT NOT NULL,
    model        TEXT NOT NULL,
    input        INTEGER NOT NULL,
    cache_read   INTEGER NOT NULL,
    cache_write  INTEGER NOT NULL,
    output       INTEGER NOT NULL,
    cost         REAL NOT NULL
) STRICT;
CREATE INDEX usage_by_conversation ON usage (conversation);
