-- A one-way mark of each deleted row, by which a restore knows to delete it again. See `restoring.py`.
CREATE TABLE deletion_marks (mark uuid PRIMARY KEY);

CREATE FUNCTION mark_deletion() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO deletion_marks VALUES (md5(OLD.id::text)::uuid) ON CONFLICT DO NOTHING;
    RETURN NULL;
END $$;

CREATE TRIGGER mark_deletion AFTER DELETE ON users FOR EACH ROW EXECUTE FUNCTION mark_deletion();
CREATE TRIGGER mark_deletion AFTER DELETE ON workspaces FOR EACH ROW EXECUTE FUNCTION mark_deletion();
-- One that has expired would not work after a restore either.
CREATE TRIGGER mark_deletion AFTER DELETE ON sessions
    FOR EACH ROW WHEN (OLD.expires_at > now()) EXECUTE FUNCTION mark_deletion();
CREATE TRIGGER mark_deletion AFTER DELETE ON invites
    FOR EACH ROW WHEN (OLD.expires_at > now()) EXECUTE FUNCTION mark_deletion();

-- A restore compares these, to take the newer of the backup's row and the replaced database's.
-- Null means no change since this column was added.
ALTER TABLE users ADD COLUMN changed_at timestamptz;  -- its email, password or second factor
ALTER TABLE memberships ADD COLUMN changed_at timestamptz;  -- its role or end

CREATE FUNCTION note_change() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    NEW.changed_at = clock_timestamp();
    RETURN NEW;
END $$;

CREATE TRIGGER note_change BEFORE UPDATE OF email, password_hash ON users
    FOR EACH ROW EXECUTE FUNCTION note_change();
CREATE TRIGGER note_change BEFORE INSERT OR UPDATE OF role, ends_at ON memberships
    FOR EACH ROW EXECUTE FUNCTION note_change();

CREATE FUNCTION note_second_factor_change() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    UPDATE users SET changed_at = clock_timestamp() WHERE id = coalesce(NEW.user_id, OLD.user_id);
    RETURN NULL;
END $$;

CREATE TRIGGER note_change AFTER INSERT OR DELETE ON second_factors
    FOR EACH ROW EXECUTE FUNCTION note_second_factor_change();
CREATE TRIGGER note_change AFTER INSERT OR DELETE ON recovery_codes
    FOR EACH ROW EXECUTE FUNCTION note_second_factor_change();
