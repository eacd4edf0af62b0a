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

ALTER TABLE idempotency_keys ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY;
CREATE POLICY own_workspace ON idempotency_keys
    USING (workspace_id = nullif(current_setting('shoplore.workspace', true), '')::uuid);
-- For the clean-up job, which names no workspace.
CREATE POLICY expired ON idempotency_keys
    USING (expires_at < now() AND coalesce(current_setting('shoplore.workspace', true), '') = '');

-- A saved reply may quote any fact, contact or document. So when one is erased or hidden, by whatever route,
-- the workspace's replies are forgotten. Their keys stay, so a repeat still does nothing.
CREATE FUNCTION forget_replies() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    -- Once is enough for a transaction, however many rows it touches.
    IF current_setting('shoplore.replies_forgotten', true) IS DISTINCT FROM 'yes' THEN
        PERFORM set_config('shoplore.replies_forgotten', 'yes', true);
        UPDATE idempotency_keys SET reply = '' WHERE workspace_id = OLD.workspace_id AND reply IS DISTINCT FROM '';
    END IF;
    RETURN NULL;
END $$;
CREATE TRIGGER forget_replies_on_erasing AFTER DELETE ON facts FOR EACH ROW EXECUTE FUNCTION forget_replies();
CREATE TRIGGER forget_replies_on_hiding AFTER UPDATE OF visibility ON facts FOR EACH ROW
    WHEN (NEW.visibility NOT IN (OLD.visibility, 'public') AND OLD.visibility <> 'owners')
    EXECUTE FUNCTION forget_replies();
CREATE TRIGGER forget_replies AFTER UPDATE OR DELETE ON contacts FOR EACH ROW EXECUTE FUNCTION forget_replies();
CREATE TRIGGER forget_replies_on_erasing AFTER DELETE ON documents FOR EACH ROW EXECUTE FUNCTION forget_replies();
CREATE TRIGGER forget_replies_on_hiding AFTER UPDATE OF name, visibility ON documents FOR EACH ROW
    WHEN ((NEW.name, NEW.visibility) <> (OLD.name, OLD.visibility)) EXECUTE FUNCTION forget_replies();
CREATE TRIGGER forget_replies AFTER UPDATE OF generation ON memories FOR EACH ROW
    EXECUTE FUNCTION forget_replies();

-- A dismissed question or a rejected import takes the replies that are about it.
CREATE FUNCTION forget_replies_about() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    UPDATE idempotency_keys SET reply = '' WHERE workspace_id = OLD.workspace_id AND subject = OLD.id;
    RETURN NULL;
END $$;
CREATE TRIGGER forget_replies AFTER DELETE ON review_items FOR EACH ROW EXECUTE FUNCTION forget_replies_about();
CREATE TRIGGER forget_replies AFTER UPDATE OF status ON imports FOR EACH ROW
    WHEN (NEW.status = 'rejected') EXECUTE FUNCTION forget_replies_about();
