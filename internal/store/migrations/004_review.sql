-- The folder around each turn of a tab. Before and after are git trees, kept by refs under refs/reins/.
CREATE TABLE checkpoints (
    id      INTEGER PRIMARY KEY AUTOINCREMENT,
    tab     TEXT NOT NULL,
    -- The message that began the turn, and its position then.
    item    TEXT NOT NULL,
    seq     INTEGER NOT NULL,
    dir     TEXT NOT NULL,
    began   INTEGER NOT NULL,
    ended   INTEGER NOT NULL DEFAULT 0,
    before  TEXT NOT NULL,
    after   TEXT NOT NULL DEFAULT '',
    head    TEXT NOT NULL,
    -- Why there is no checkpoint, if there is none.
    problem TEXT NOT NULL,
    -- JSON: the paths that before does not cover.
    omitted TEXT NOT NULL,
    -- The restoration that rewound the turn, or 0 while it stands.
    rewound INTEGER NOT NULL DEFAULT 0
) STRICT;
CREATE INDEX checkpoints_by_tab ON checkpoints (tab);
CREATE INDEX checkpoints_by_age ON checkpoints (began);

-- Discards and rewinds that can be undone: paths (JSON) went from the tree saved to the tree written.
CREATE TABLE restorations (
    id      INTEGER PRIMARY KEY AUTOINCREMENT,
    tab     TEXT NOT NULL,
    dir     TEXT NOT NULL,
    at      INTEGER NOT NULL,
    cause   TEXT NOT NULL,
    saved   TEXT NOT NULL,
    written TEXT NOT NULL,
    paths   TEXT NOT NULL,
    -- JSON: what a rewind took from the conversation, until that is back.
    cut     TEXT NOT NULL DEFAULT ''
) STRICT;
