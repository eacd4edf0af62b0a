-- One row per workspace, locked by every change. A deleted workspace keeps it, to refuse late writes.
CREATE TABLE pages (
    workspace_id      uuid PRIMARY KEY,
    version           integer NOT NULL DEFAULT 0,
    confirmed_version integer CHECK (confirmed_version BETWEEN 1 AND version),
    deleted           boolean NOT NULL DEFAULT false
);

CREATE TABLE versions (
    workspace_id uuid NOT NULL REFERENCES pages,
    number       integer NOT NULL,
    texts        jsonb,  -- the whole page by dotted path, without its empty texts; null once erased
    changed      text[] NOT NULL,
    writer_kind  text NOT NULL,
    writer_id    uuid NOT NULL,
    written_at   timestamptz NOT NULL DEFAULT clock_timestamp(),
    PRIMARY KEY (workspace_id, number)
);

CREATE TABLE outbox (
    id         uuid PRIMARY KEY,
    event      text NOT NULL,
    created_at timestamptz NOT NULL DEFAULT now(),
    due_at     timestamptz NOT NULL DEFAULT now()
);
CREATE INDEX outbox_due ON outbox (due_at);
