-- Each service now saves a key in the transaction of its own write, in a table of this shape.
ALTER TABLE idempotency_keys
    DROP CONSTRAINT idempotency_keys_workspace_id_fkey,
    ADD audience bytea NOT NULL DEFAULT '',
    ADD reply    text,  -- null while it is still to come, and '' if it is not kept
    ADD subject  uuid;

-- Keys from before this still stop a repeat. A form's outcome, which has no fingerprint, is also still given.
DELETE FROM idempotency_keys WHERE outcome IS NULL;
UPDATE idempotency_keys SET reply = CASE WHEN fingerprint = '' THEN outcome::text ELSE '' END;
ALTER TABLE idempotency_keys DROP outcome, DROP about_facts;
CREATE INDEX idempotency_keys_by_expiry ON idempotency_keys (expires_at);

-- A deleted business takes its keys with it. A reply that names a deleted business or account is forgotten.
CREATE FUNCTION forget_replies() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    DELETE FROM idempotency_keys WHERE workspace_id = OLD.id;
    UPDATE idempotency_keys SET reply = '' WHERE fingerprint <> '' AND strpos(reply, OLD.id::text) > 0;
    RETURN NULL;
END $$;
-- Deferred, because the key of the deletion itself is saved last.
CREATE CONSTRAINT TRIGGER forget_replies AFTER DELETE ON workspaces INITIALLY DEFERRED
    FOR EACH ROW EXECUTE FUNCTION forget_replies();
CREATE TRIGGER forget_replies AFTER DELETE ON users FOR EACH ROW EXECUTE FUNCTION forget_replies();
