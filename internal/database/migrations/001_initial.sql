-- One schema serves SQLite and PostgreSQL. Times are microseconds since 1970, and lists are JSON.

-- +goose Up

-- Every commit locks this one row, so revisions become visible in order; a sequence's do not.
CREATE TABLE weir_head (
    id       BIGINT PRIMARY KEY CHECK (id = 1),
    epoch    TEXT   NOT NULL,
    revision BIGINT NOT NULL
);

CREATE TABLE weir_events (
    revision    BIGINT PRIMARY KEY,
    kind        TEXT   NOT NULL,
    name        TEXT   NOT NULL, -- digest of context and key
    locale      TEXT   NOT NULL,
    context     TEXT   NOT NULL,
    key         TEXT   NOT NULL,
    syntax      TEXT   NOT NULL,
    text        TEXT   NOT NULL,
    author      TEXT   NOT NULL,
    source_hash TEXT   NOT NULL,
    file_hash   TEXT   NOT NULL,
    time        BIGINT NOT NULL,
    previous    BIGINT NOT NULL, -- revision of the edit that this replaced, or 0
    tags        TEXT   NOT NULL,
    paths       TEXT   NOT NULL
);
CREATE INDEX weir_events_by_name ON weir_events (name, revision);
CREATE INDEX weir_events_by_locale ON weir_events (locale, revision);

-- Where each message that was ever edited stands now.
CREATE TABLE weir_messages (
    id       TEXT   PRIMARY KEY, -- digest of locale, context and key
    locale   TEXT   NOT NULL,
    revision BIGINT NOT NULL,    -- of its edit, or 0 after a revert
    ordinal  BIGINT NOT NULL     -- highest Order of its changes
);
CREATE INDEX weir_messages_by_locale ON weir_messages (locale, revision);

CREATE TABLE weir_tokens (
    name    TEXT   PRIMARY KEY,
    digest  TEXT   NOT NULL UNIQUE,
    role    TEXT   NOT NULL,
    locales TEXT   NOT NULL,
    created BIGINT NOT NULL
);

CREATE TABLE weir_sessions (
    digest  TEXT   PRIMARY KEY,
    subject TEXT   NOT NULL,
    expires BIGINT NOT NULL
);

-- Idempotency keys outlive their jobs, which are deleted soon after they succeed.
CREATE TABLE weir_job_keys (
    digest  TEXT   PRIMARY KEY,
    claimed BIGINT NOT NULL,
    expires BIGINT NOT NULL
);
CREATE INDEX weir_job_keys_by_expiry ON weir_job_keys (expires);
