-- A column named hash holds the SHA-256 of a random token. The token itself is shown once and never stored.

CREATE TABLE users (
    id            uuid PRIMARY KEY DEFAULT gen_random_uuid(),
    email         text NOT NULL UNIQUE,
    name          text NOT NULL,
    password_hash text NOT NULL,
    created_at    timestamptz NOT NULL DEFAULT now()
);

CREATE TABLE sessions (
    hash       bytea PRIMARY KEY,
    user_id    uuid NOT NULL REFERENCES users ON DELETE CASCADE,
    expires_at timestamptz NOT NULL
);
CREATE INDEX sessions_of_user ON sessions (user_id);

CREATE TABLE password_resets (
    user_id    uuid PRIMARY KEY REFERENCES users ON DELETE CASCADE,
    hash       bytea NOT NULL UNIQUE,
    expires_at timestamptz NOT NULL
);

-- Tries at something that is throttled, such as one account's password from one address.
CREATE TABLE attempts (
    subject    bytea PRIMARY KEY,
    count      integer NOT NULL,
    expires_at timestamptz NOT NULL
);

CREATE TABLE workspaces (
    id              uuid PRIMARY KEY DEFAULT gen_random_uuid(),
    name            text NOT NULL,
    timezone        text NOT NULL,
    country         text,
    facts_on        boolean NOT NULL DEFAULT false,
    generation      integer NOT NULL DEFAULT 0,  -- raised by each flip of facts_on
    turned_on_at    timestamptz,
    turned_on_by    uuid,
    consent_version integer,
    departures      integer NOT NULL DEFAULT 0,  -- raised when a member goes, so that no replica keeps their name
    created_at      timestamptz NOT NULL DEFAULT now(),
    CHECK (facts_on = (consent_version IS NOT NULL))
);

CREATE TABLE memberships (
    workspace_id uuid NOT NULL REFERENCES workspaces ON DELETE CASCADE,
    user_id      uuid NOT NULL REFERENCES users ON DELETE CASCADE,
    role         text NOT NULL CHECK (role IN ('owner', 'admin', 'developer', 'viewer', 'intern')),
    ends_at      timestamptz CHECK (ends_at IS NULL OR role = 'intern'),
    created_at   timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (workspace_id, user_id)
);
CREATE INDEX memberships_of_user ON memberships (user_id);
CREATE INDEX memberships_ending ON memberships (ends_at) WHERE ends_at IS NOT NULL;

-- An internship is over at its end time, whether or not its row has been swept away yet.
CREATE VIEW members AS SELECT * FROM memberships WHERE ends_at IS NULL OR ends_at > now();

-- An invite without a workspace is the operator's, and only lets someone sign up.
CREATE TABLE invites (
    hash         bytea PRIMARY KEY,
    workspace_id uuid REFERENCES workspaces ON DELETE CASCADE,
    id           uuid NOT NULL DEFAULT gen_random_uuid(),
    role         text CHECK ((role IS NULL) = (workspace_id IS NULL)),
    ends_at      timestamptz,
    made_by      uuid REFERENCES users ON DELETE CASCADE,
    only_first   boolean NOT NULL DEFAULT false,
    expires_at   timestamptz NOT NULL,
    created_at   timestamptz NOT NULL DEFAULT now()
);
CREATE INDEX invites_of_workspace ON invites (workspace_id);

CREATE TABLE projects (
    workspace_id uuid NOT NULL REFERENCES workspaces ON DELETE CASCADE,
    id           uuid NOT NULL DEFAULT gen_random_uuid(),
    name         text NOT NULL,
    created_at   timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (workspace_id, id)
);

-- A revoked credential keeps its row, so that what it wrote can still be named.
CREATE TABLE credentials (
    workspace_id uuid NOT NULL REFERENCES workspaces ON DELETE CASCADE,
    id           uuid NOT NULL DEFAULT gen_random_uuid(),
    kind         text NOT NULL CHECK (kind IN ('key', 'connector', 'agent')),
    name         text NOT NULL,
    user_id      uuid REFERENCES users ON DELETE SET NULL,  -- made a key; holds a connector or an agent token
    access       text NOT NULL CHECK (access IN ('full', 'read')),
    facts        boolean NOT NULL,
    project_id   uuid CHECK (project_id IS NULL OR kind = 'key' AND NOT facts),
    sections     text[],
    expires_at   timestamptz CHECK (expires_at IS NOT NULL OR kind <> 'agent'),
    revoked_at   timestamptz,
    last_used_at timestamptz,
    created_at   timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (workspace_id, id)
);
CREATE INDEX credentials_of_user ON credentials (user_id);

-- A key or an agent token has one bearer token. A connector has short-lived ones, several at a time.
CREATE TABLE tokens (
    hash          bytea PRIMARY KEY,
    workspace_id  uuid NOT NULL,
    credential_id uuid NOT NULL,
    expires_at    timestamptz,
    FOREIGN KEY (workspace_id, credential_id) REFERENCES credentials ON DELETE CASCADE
);
CREATE INDEX tokens_of_credential ON tokens (workspace_id, credential_id);

-- What a back end must still be told. It outlives a deleted workspace, so it has no foreign key.
CREATE TABLE deliveries (
    workspace_id uuid NOT NULL,
    service      text NOT NULL,
    news         text NOT NULL CHECK (news IN ('on', 'off', 'deleted')),
    generation   integer NOT NULL,
    due_at       timestamptz NOT NULL,
    PRIMARY KEY (workspace_id, service)
);

CREATE TABLE outbox (
    id         uuid PRIMARY KEY,
    event      text NOT NULL,
    created_at timestamptz NOT NULL DEFAULT now(),
    due_at     timestamptz NOT NULL DEFAULT now()
);
CREATE INDEX outbox_due ON outbox (due_at);
