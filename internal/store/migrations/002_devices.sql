CREATE TABLE devices (
    id        TEXT PRIMARY KEY,
    name      TEXT NOT NULL,
    paired_at INTEGER NOT NULL,
    last_seen INTEGER NOT NULL
) STRICT;

-- A browser keeps a token per address, so a device that has moved has several.
CREATE TABLE device_tokens (
    hash   TEXT PRIMARY KEY,
    device TEXT NOT NULL REFERENCES devices ON DELETE CASCADE
) STRICT;

CREATE TABLE push_subscriptions (
    device   TEXT PRIMARY KEY REFERENCES devices ON DELETE CASCADE,
    endpoint TEXT NOT NULL UNIQUE,
    p256dh   TEXT NOT NULL,
    auth     TEXT NOT NULL
) STRICT;

-- It names devices without referring to them, as it outlives them.
CREATE TABLE audit (
    id        INTEGER PRIMARY KEY,
    at        INTEGER NOT NULL,
    device_id TEXT NOT NULL,
    device    TEXT NOT NULL,
    action    TEXT NOT NULL,
    detail    TEXT NOT NULL
) STRICT;
