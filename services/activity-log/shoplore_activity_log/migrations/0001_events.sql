-- A deleted workspace keeps its row, so that its late events are dropped.
CREATE TABLE workspaces (
    workspace_id uuid PRIMARY KEY,
    deleted      boolean NOT NULL DEFAULT false
);

CREATE TABLE events (
    workspace_id uuid NOT NULL,
    id           uuid NOT NULL,
    action       text NOT NULL,
    at           timestamptz NOT NULL,
    actor_kind   text NOT NULL,
    actor_id     uuid NOT NULL,
    sections     text[],
    target_id    uuid,
    count        integer,
    PRIMARY KEY (workspace_id, id)
);
CREATE INDEX events_newest ON events (workspace_id, at, id);

-- Stream entries that could not be read as events, kept for the operator.
CREATE TABLE parked (
    id        uuid PRIMARY KEY,
    payload   bytea NOT NULL,
    parked_at timestamptz NOT NULL DEFAULT now()
);
