ALTER TABLE facts
    -- Set while its end is tied to the start of its replacement: the last day that it would have without one.
    ADD own_last_day       date,
    -- A replacement that was withdrawn before it started. Restoring that one makes it the replacement again.
    ADD former_replacement bigint;
CREATE INDEX facts_by_replacement ON facts (workspace_id, replaced_by) WHERE replaced_by IS NOT NULL;
CREATE INDEX facts_by_former_replacement ON facts (workspace_id, former_replacement)
    WHERE former_replacement IS NOT NULL;

-- The table's owner sees no rows while row-level security is forced. No count changes, so no trigger is needed.
ALTER TABLE facts NO FORCE ROW LEVEL SECURITY, DISABLE TRIGGER USER;
UPDATE facts SET own_last_day = 'infinity' FROM facts AS replacement
WHERE (replacement.workspace_id, replacement.number) = (facts.workspace_id, facts.replaced_by)
    AND facts.valid_until = replacement.valid_from - 1;
ALTER TABLE facts FORCE ROW LEVEL SECURITY, ENABLE TRIGGER USER;
