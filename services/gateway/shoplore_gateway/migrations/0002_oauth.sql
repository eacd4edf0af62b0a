-- Clients that registered themselves. One that names a metadata document has no row.
CREATE TABLE oauth_clients (
    id            text PRIMARY KEY,
    name          text NOT NULL,
    redirect_uris text[] NOT NULL,
    expires_at    timestamptz NOT NULL
);

-- A ticket is what a client trades for tokens: first a code, then each refresh token in turn.
-- A spent one keeps its row until it expires, so that a copy of it is recognised.
CREATE TABLE oauth_tickets (
    hash         bytea PRIMARY KEY,
    kind         text NOT NULL CHECK (kind IN ('code', 'refresh')),
    workspace_id uuid NOT NULL,
    connector_id uuid NOT NULL,
    client_id    text NOT NULL,
    redirect_uri text CHECK ((redirect_uri IS NOT NULL) = (kind = 'code')),
    challenge    text CHECK ((challenge IS NOT NULL) = (kind = 'code')),
    spent_at     timestamptz,
    expires_at   timestamptz NOT NULL,
    FOREIGN KEY (workspace_id, connector_id) REFERENCES credentials ON DELETE CASCADE
);
CREATE INDEX oauth_tickets_of_connector ON oauth_tickets (workspace_id, connector_id);
