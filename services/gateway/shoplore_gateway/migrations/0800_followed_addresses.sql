-- The web address that a document follows. The document itself is fact-memory's.
CREATE TABLE followed_addresses (
    workspace_id   uuid NOT NULL REFERENCES workspaces ON DELETE CASCADE,
    document_id    uuid NOT NULL,
    sealed_address text NOT NULL,
    host           text NOT NULL,
    follow         text NOT NULL,
    auto_apply     boolean NOT NULL DEFAULT false,
    is_file        boolean NOT NULL,  -- it gave a file at first, so a web page in its place is a sign-in
    page_marks     text[] NOT NULL,   -- one-way marks of the site's pages that have been read
    fetched_at     timestamptz NOT NULL DEFAULT now(),
    failing_since  timestamptz,
    problem        text,
    due_at         timestamptz NOT NULL,
    claimed_at     timestamptz,       -- by the replica that is fetching it
    PRIMARY KEY (workspace_id, document_id)
);
CREATE INDEX ON followed_addresses (due_at);

-- Each flip of the switch wipes the documents, also one that a restore applies again.
CREATE FUNCTION forget_followed_addresses() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    DELETE FROM followed_addresses WHERE workspace_id = NEW.id;
    RETURN NULL;
END $$;

CREATE TRIGGER forget_followed_addresses AFTER UPDATE OF generation ON workspaces
    FOR EACH ROW WHEN (OLD.generation <> NEW.generation) EXECUTE FUNCTION forget_followed_addresses();
