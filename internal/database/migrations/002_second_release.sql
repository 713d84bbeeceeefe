-- A backup holds every weir_ table that app/store does not leave out, with all its columns. So columns
-- are TEXT or BIGINT, and one that is added to an older table has a DEFAULT, which older backups get.

-- +goose Up

-- 1 if jobs may wait in the River tables that Weir shared with the application in PostgreSQL.
ALTER TABLE weir_head ADD COLUMN shared_jobs BIGINT NOT NULL DEFAULT 0;
UPDATE weir_head SET shared_jobs = 1;

CREATE INDEX weir_events_to_prune ON weir_events (revision) WHERE kind IN ('purge', 'invalidate');

-- Random keys that all servers share. Rotating a secret adds a generation.
CREATE TABLE weir_secrets (
    name       TEXT   NOT NULL,
    generation BIGINT NOT NULL,
    value      TEXT   NOT NULL, -- base64
    created    BIGINT NOT NULL,
    PRIMARY KEY (name, generation)
);

-- Visitors' sessions that were ended while a copy of their cookie could still be valid.
CREATE TABLE weir_ended_sessions (
    id      BIGINT PRIMARY KEY,
    ended   BIGINT NOT NULL,
    expires BIGINT NOT NULL
);
CREATE INDEX weir_ended_sessions_by_time ON weir_ended_sessions (ended);

-- The latest time for which each periodic job was enqueued.
CREATE TABLE weir_schedules (
    name TEXT   PRIMARY KEY,
    last BIGINT NOT NULL
);

-- The ACME account, its certificates and the answers to its challenges.
CREATE TABLE weir_certificates (
    name    TEXT   PRIMARY KEY,
    value   TEXT   NOT NULL, -- base64
    updated BIGINT NOT NULL
);

-- Translations that wait for approval.
CREATE TABLE weir_drafts (
    id          TEXT   PRIMARY KEY, -- digest of locale, context and key
    locale      TEXT   NOT NULL,
    context     TEXT   NOT NULL,
    key         TEXT   NOT NULL,
    text        TEXT   NOT NULL,
    source      TEXT   NOT NULL,
    base        BIGINT NOT NULL,
    author      TEXT   NOT NULL,
    machine     BIGINT NOT NULL,
    version     BIGINT NOT NULL,
    returned_by TEXT   NOT NULL,
    comment     TEXT   NOT NULL
);
CREATE INDEX weir_drafts_by_locale ON weir_drafts (locale);

-- Languages that were added in the editor.
CREATE TABLE weir_locales (
    locale    TEXT   PRIMARY KEY,
    published BIGINT NOT NULL
);

-- Which source text each translation was made for: batches of links, and the texts that they name.
CREATE TABLE weir_provenance (
    id     TEXT   PRIMARY KEY,
    locale TEXT   NOT NULL,
    time   BIGINT NOT NULL,
    links  TEXT   NOT NULL -- base64
);
CREATE INDEX weir_provenance_by_locale ON weir_provenance (locale);
CREATE TABLE weir_source_texts (
    hash BIGINT PRIMARY KEY,
    text TEXT   NOT NULL
);

-- The conflicts that the latest dry run of each imported file showed.
CREATE TABLE weir_import_previews (
    id        TEXT   PRIMARY KEY, -- digest of the author and the file's messages
    conflicts TEXT   NOT NULL,    -- digest
    time      BIGINT NOT NULL
);

-- How far the machine has come with drafting each language, in its latest run.
CREATE TABLE weir_machine_runs (
    locale  TEXT   PRIMARY KEY,
    id      BIGINT NOT NULL,
    running BIGINT NOT NULL,
    total   BIGINT NOT NULL,
    drafted BIGINT NOT NULL,
    skipped BIGINT NOT NULL,
    error   TEXT   NOT NULL
);
