-- Requests that must take effect once. Each row is saved in the transaction of its write.
CREATE TABLE idempotency_keys (
    key          bytea PRIMARY KEY,
    workspace_id uuid,
    fingerprint  bytea NOT NULL,
    audience     bytea NOT NULL,
    reply        text,  -- null while it is still to come, and '' if it is not kept
    subject      uuid,
    expires_at   timestamptz NOT NULL
);
CREATE INDEX idempotency_keys_of_workspace ON idempotency_keys (workspace_id, subject);
CREATE INDEX idempotency_keys_by_expiry ON idempotency_keys (expires_at);
