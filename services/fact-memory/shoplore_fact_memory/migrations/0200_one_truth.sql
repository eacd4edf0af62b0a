ALTER TABLE review_items
    DROP CONSTRAINT review_items_kind_check,
    ADD CHECK (kind IN ('conflict', 'proposal', 'question', 'publish', 'page_line')),
    ADD from_customer boolean NOT NULL DEFAULT false,  -- for a question
    ADD contact_id    uuid,  -- for a request to publish a contact, which names no fact
    ADD line_mark     uuid,  -- these two are for a line of the Business page
    ADD page_is_newer boolean NOT NULL DEFAULT false;

-- The lines of the Business page when it was last compared with the facts. The page is not redacted, so only a
-- one-way mark of each line is kept here.
CREATE TABLE page_lines (
    workspace_id uuid NOT NULL,
    mark         uuid NOT NULL,
    written_at   timestamptz NOT NULL,
    dismissed    uuid[] NOT NULL DEFAULT '{}',  -- fingerprints of the facts that the owner lets it differ from
    PRIMARY KEY (workspace_id, mark)
);
ALTER TABLE page_lines ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY;
CREATE POLICY own_workspace ON page_lines
    USING (workspace_id = nullif(current_setting('shoplore.workspace', true), '')::uuid);

ALTER TABLE memories
    -- The version and the day of that comparison.
    ADD page_checked_version bigint NOT NULL DEFAULT 0,
    ADD page_checked_on      date NOT NULL DEFAULT '1970-01-01',
    -- Its conflicts were raised by an earlier rule. They are judged again at its next request, which brings
    -- the business's language.
    ADD has_old_conflicts    boolean NOT NULL DEFAULT false;

-- The table's owner sees no rows while row-level security is forced.
ALTER TABLE memories NO FORCE ROW LEVEL SECURITY;
UPDATE memories SET has_old_conflicts = true WHERE open_items > 0;
ALTER TABLE memories FORCE ROW LEVEL SECURITY;

-- A request to publish is settled by any choice of audience, on whichever route it is made.
CREATE FUNCTION close_publish_request() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    DELETE FROM review_items
    WHERE workspace_id = NEW.workspace_id AND kind = 'publish' AND facts = ARRAY[NEW.number]
        AND (SELECT open_items FROM memories WHERE workspace_id = NEW.workspace_id) > 0;
    RETURN NULL;
END $$;
CREATE TRIGGER close_publish_request AFTER UPDATE OF visibility ON facts
    FOR EACH ROW WHEN (OLD.visibility <> NEW.visibility) EXECUTE FUNCTION close_publish_request();
