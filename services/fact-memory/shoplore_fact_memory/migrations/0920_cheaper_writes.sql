-- Spares each write of a business with no keep list the transaction that would read it.
ALTER TABLE memories ADD has_keep_list boolean NOT NULL DEFAULT false;

ALTER TABLE memories NO FORCE ROW LEVEL SECURITY;
ALTER TABLE keep_lists NO FORCE ROW LEVEL SECURITY;
UPDATE memories SET has_keep_list = true WHERE workspace_id IN (SELECT workspace_id FROM keep_lists);
ALTER TABLE memories FORCE ROW LEVEL SECURITY;
ALTER TABLE keep_lists FORCE ROW LEVEL SECURITY;

CREATE FUNCTION note_keep_list() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    UPDATE memories SET has_keep_list = true WHERE workspace_id = NEW.workspace_id;
    RETURN NULL;
END $$;
CREATE TRIGGER note_keep_list AFTER INSERT ON keep_lists FOR EACH ROW EXECUTE FUNCTION note_keep_list();

-- Most updates change no count. Adding the new rows and taking the old ones away in one step then writes nothing.
CREATE FUNCTION recount_facts() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO fact_counts (workspace_id, visibility, last_day, count)
    SELECT workspace_id, visibility, coalesce(valid_until, 'infinity'), sum(change)
    FROM (
        SELECT workspace_id, visibility, valid_until, 1 AS change FROM new_rows WHERE withdrawn_at IS NULL
        UNION ALL
        SELECT workspace_id, visibility, valid_until, -1 FROM old_rows WHERE withdrawn_at IS NULL
    ) AS changes
    GROUP BY 1, 2, 3 HAVING sum(change) <> 0
    ON CONFLICT (workspace_id, visibility, last_day) DO UPDATE SET count = fact_counts.count + excluded.count;
    RETURN NULL;
END $$;
DROP TRIGGER count_updated ON facts;
DROP TRIGGER uncount_updated ON facts;
CREATE TRIGGER count_updated AFTER UPDATE ON facts REFERENCING OLD TABLE AS old_rows NEW TABLE AS new_rows
    EXECUTE FUNCTION recount_facts();
