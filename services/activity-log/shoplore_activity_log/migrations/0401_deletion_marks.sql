-- A one-way mark of each deleted row, by which a restore knows to delete it again. See `restoring.py`.
CREATE TABLE deletion_marks (mark uuid PRIMARY KEY);

CREATE FUNCTION mark_deletion() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO deletion_marks VALUES (md5(OLD.id::text)::uuid) ON CONFLICT DO NOTHING;
    RETURN NULL;
END $$;

CREATE TRIGGER mark_deletion AFTER DELETE ON webhooks FOR EACH ROW EXECUTE FUNCTION mark_deletion();
