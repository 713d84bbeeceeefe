-- +goose Up

-- The digests of revoked tokens, so that restoring an older backup does not bring them back.
CREATE TABLE weir_revoked_tokens (
    digest TEXT PRIMARY KEY
);
