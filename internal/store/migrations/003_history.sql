-- Full-text search. A row's id is its conversation's range number, shifted left 36 bits, plus
-- its item's key (0 for the title), so hits are grouped by conversation without reading items.
CREATE VIRTUAL TABLE search USING fts5 (text, content = '', contentless_delete = 1, tokenize = 'unicode61 remove_diacritics 2');
-- Fewer and larger segments, merged eight at a time, rewrite a large import's index less often.
INSERT INTO search (search, rank) VALUES ('automerge', 8), ('hashsize', 4194304);

CREATE TABLE search_ranges (
    number       INTEGER PRIMARY KEY,
    conversation TEXT NOT NULL UNIQUE REFERENCES conversations ON DELETE CASCADE,
    -- How far a tab has been indexed.
    rev          INTEGER NOT NULL DEFAULT 0,
    seq          INTEGER NOT NULL DEFAULT 0,
    title        TEXT
) STRICT;

CREATE TRIGGER search_range_deleted AFTER DELETE ON search_ranges BEGIN
    DELETE FROM search WHERE rowid >= old.number << 36 AND rowid < (old.number + 1) << 36;
END;

-- What an imported conversation's files looked like when they were last read to the end.
CREATE TABLE import_stamps (
    conversation TEXT PRIMARY KEY REFERENCES conversations ON DELETE CASCADE,
    stamp        TEXT NOT NULL
) STRICT, WITHOUT ROWID;

-- Junie's files less the environment, as Zstandard frames. A log has many, in key order.
CREATE TABLE raw_copies (
    key          INTEGER PRIMARY KEY,
    conversation TEXT NOT NULL REFERENCES conversations ON DELETE CASCADE,
    name         TEXT NOT NULL,
    data         BLOB NOT NULL
) STRICT;
CREATE INDEX raw_copies_by_name ON raw_copies (conversation, name);

-- Sessions and chains that the user deleted, so that no import brings them back.
CREATE TABLE deleted_conversations (
    id       TEXT PRIMARY KEY,
    -- 0 while its words may still be in the search index or the write-ahead log.
    scrubbed INTEGER NOT NULL DEFAULT 0
) STRICT, WITHOUT ROWID;

CREATE TABLE memory_versions (
    id      INTEGER PRIMARY KEY,
    path    TEXT NOT NULL,
    -- Empty for a file of the Junie home.
    project TEXT NOT NULL,
    kind    TEXT NOT NULL,
    at      INTEGER NOT NULL,
    -- NULL records that the file was gone.
    text    TEXT
) STRICT;
CREATE INDEX memory_versions_by_path ON memory_versions (path, id);

CREATE INDEX tab_sessions_by_tab ON tab_sessions (conversation);

-- When tabs had Junie at work. A turn in their sessions at any other time came from a terminal.
CREATE TABLE tab_turns (
    conversation TEXT NOT NULL REFERENCES conversations ON DELETE CASCADE,
    began        INTEGER NOT NULL,
    -- NULL while it runs, and if Reins crashed during it.
    ended        INTEGER,
    PRIMARY KEY (conversation, began)
) STRICT, WITHOUT ROWID;
