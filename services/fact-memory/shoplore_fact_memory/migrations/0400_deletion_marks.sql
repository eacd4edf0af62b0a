-- A one-way mark of each deleted row, by which a restore knows to delete it again. See `restoring.py`.
CREATE TABLE deletion_marks (mark uuid PRIMARY KEY);

CREATE FUNCTION mark_deletion() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO deletion_marks VALUES (md5(OLD.id::text)::uuid) ON CONFLICT DO NOTHING;
    RETURN NULL;
END $$;

CREATE TRIGGER mark_deletion AFTER DELETE ON contacts FOR EACH ROW EXECUTE FUNCTION mark_deletion();
CREATE TRIGGER mark_deletion AFTER DELETE ON documents FOR EACH ROW EXECUTE FUNCTION mark_deletion();

-- Saving the interview or the brief deletes its row and inserts it again, so this looks at the commit.
CREATE FUNCTION mark_source_deletion() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO deletion_marks SELECT md5(OLD.workspace_id || OLD.kind)::uuid
    WHERE NOT EXISTS (SELECT FROM sources WHERE (workspace_id, kind) = (OLD.workspace_id, OLD.kind))
    ON CONFLICT DO NOTHING;
    RETURN NULL;
END $$;

CREATE CONSTRAINT TRIGGER mark_deletion AFTER DELETE ON sources
    DEFERRABLE INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION mark_source_deletion();
