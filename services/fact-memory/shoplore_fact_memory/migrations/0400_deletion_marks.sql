-- A one-way mark of each deleted row, by which a restore knows to delete it again. See `restoring.py`.
CREATE TABLE deletion_marks (mark uuid PRIMARY KEY);

-- Saving a contact, the interview or the brief deletes its row and inserts it again. So these triggers wait for
-- the commit, and mark only a row that is still missing then.
CREATE FUNCTION mark_deletion() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
    is_back boolean;
BEGIN
    EXECUTE format('SELECT EXISTS (SELECT FROM %I WHERE workspace_id = $1 AND id = $2)', TG_TABLE_NAME)
    INTO is_back USING OLD.workspace_id, OLD.id;
    INSERT INTO deletion_marks SELECT md5(OLD.id::text)::uuid WHERE NOT is_back ON CONFLICT DO NOTHING;
    RETURN NULL;
END $$;

CREATE FUNCTION mark_source_deletion() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO deletion_marks SELECT md5(OLD.workspace_id || OLD.kind)::uuid
    WHERE NOT EXISTS (SELECT FROM sources WHERE (workspace_id, kind) = (OLD.workspace_id, OLD.kind))
    ON CONFLICT DO NOTHING;
    RETURN NULL;
END $$;

CREATE CONSTRAINT TRIGGER mark_deletion AFTER DELETE ON contacts
    DEFERRABLE INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION mark_deletion();
CREATE CONSTRAINT TRIGGER mark_deletion AFTER DELETE ON documents
    DEFERRABLE INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION mark_deletion();
CREATE CONSTRAINT TRIGGER mark_deletion AFTER DELETE ON sources
    DEFERRABLE INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION mark_source_deletion();
