-- The tables' owner sees no rows while row-level security is forced. No count of facts changes here.
ALTER TABLE facts NO FORCE ROW LEVEL SECURITY, DISABLE TRIGGER USER;
ALTER TABLE wordings NO FORCE ROW LEVEL SECURITY;
ALTER TABLE documents NO FORCE ROW LEVEL SECURITY;
ALTER TABLE sections NO FORCE ROW LEVEL SECURITY;
ALTER TABLE source_lines NO FORCE ROW LEVEL SECURITY;
ALTER TABLE imports NO FORCE ROW LEVEL SECURITY;
ALTER TABLE import_rows NO FORCE ROW LEVEL SECURITY;
ALTER TABLE import_effects NO FORCE ROW LEVEL SECURITY;

-- The section of a stored row, as the last migration worked it out.
CREATE FUNCTION pg_temp.section_of(words text, bare_start integer, place text) RETURNS text[] LANGUAGE sql AS $$
    SELECT array_remove(ARRAY[CASE
        WHEN bare_start > 0 THEN rtrim(left(words, bare_start), ': ')
        ELSE regexp_replace(place, '(^|, )(table \d+, )?(row|line|page|paragraph) \d+$', '')
    END], '')
$$;

-- Its title, after those of the sections above it.
ALTER TABLE sections ADD path text[];
UPDATE sections SET path = array_remove(ARRAY[title], '');
ALTER TABLE sections ALTER path SET NOT NULL;

ALTER TABLE source_lines ADD state text NOT NULL DEFAULT 'current' CHECK (state IN ('current', 'absent', 'unticked'));
CREATE INDEX source_lines_by_section ON source_lines (workspace_id, source, section_id, position);
CREATE INDEX source_lines_notes ON source_lines (workspace_id, source) WHERE is_note;

-- A row that was more private than its document when an edition removed it stays so if it returns.
CREATE TEMPORARY TABLE absent ON COMMIT DROP AS
SELECT f.workspace_id, d.id::text AS source, f.number, f.text, f.place, f.visibility,
    d.visibility AS documents_visibility, coalesce(e.old_line -> 'row' ->> 'key', '') AS key,
    coalesce((e.old_line -> 'row' ->> 'bare_start')::integer, 0) AS bare_start
FROM facts f JOIN documents d ON (d.workspace_id, d.id) = (f.workspace_id, f.document_id)
LEFT JOIN LATERAL (
    SELECT old_line FROM import_effects
    WHERE (workspace_id, number, change) = (f.workspace_id, f.number, 'removed')
        AND old_line -> 'row' ->> 'text' = f.text LIMIT 1
) AS e ON true
WHERE f.withdrawn_by_source AND (f.visibility = 'owners' OR d.visibility = 'public') AND f.visibility <> d.visibility
    AND NOT EXISTS (SELECT FROM source_lines l WHERE (l.workspace_id, l.number) = (f.workspace_id, f.number));

INSERT INTO sections (workspace_id, source, id, title, path, depth, position, visibility)
SELECT DISTINCT ON (workspace_id, source, path)
    workspace_id, source, gen_random_uuid(), coalesce(path[1], ''), path, 0, 1000000, documents_visibility
FROM absent a, pg_temp.section_of(text, bare_start, place) AS path
WHERE NOT EXISTS (SELECT FROM sections s WHERE (s.workspace_id, s.source, s.path) = (a.workspace_id, a.source, path.path));

INSERT INTO source_lines
    (workspace_id, source, position, section_id, key, text, bare_start, place, visibility, number, made, state)
SELECT a.workspace_id, a.source, 1000000 + row_number() OVER (), s.id, key, text, bare_start, place, a.visibility,
    number, true, 'absent'
FROM absent a JOIN sections s USING (workspace_id, source) WHERE s.path = pg_temp.section_of(text, bare_start, place);

UPDATE facts f SET own_visibility = f.visibility
FROM absent a WHERE (a.workspace_id, a.number) = (f.workspace_id, f.number);

-- A fact that replaced a row's takes that row's place, however many replacements lie between them.
WITH RECURSIVE chain AS (
    SELECT f.workspace_id, f.number AS first, f.replaced_by AS next, f.document_id, f.peer_group, f.place
    FROM facts f JOIN source_lines l USING (workspace_id, number) WHERE l.made AND f.replaced_by IS NOT NULL
    UNION
    SELECT c.workspace_id, c.first, f.replaced_by, c.document_id, c.peer_group, c.place
    FROM chain c JOIN facts f ON (f.workspace_id, f.number) = (c.workspace_id, c.next)
)
UPDATE facts f SET stands_in_for = c.first, document_id = c.document_id, peer_group = c.peer_group, place = c.place
FROM chain c WHERE (f.workspace_id, f.number) = (c.workspace_id, c.next) AND f.document_id IS NULL
    AND NOT EXISTS (SELECT FROM source_lines l WHERE (l.workspace_id, l.number) = (f.workspace_id, f.number) AND l.made);

-- True if an edition or an undo replaced the words, and not a person. That holds no file's row back.
ALTER TABLE wordings ADD by_source boolean NOT NULL DEFAULT false;
UPDATE wordings w SET by_source = true
FROM facts f JOIN source_lines l USING (workspace_id, number)
WHERE (w.workspace_id, w.number) = (f.workspace_id, f.number) AND l.made AND f.document_id IS NOT NULL AND l.text = f.text;

-- Its row may give other marks now: an earlier release read it, or something in it was replaced.
ALTER TABLE erasures ADD may_read_otherwise boolean NOT NULL DEFAULT true;
ALTER TABLE erasures ALTER may_read_otherwise SET DEFAULT false;

-- A file's facts were numbered in its order, so a number that is missing between two lines shows where a row
-- was erased. The next edition needs that, since it may not know the row by its marks.
ALTER TABLE source_lines ADD precedes_erased boolean NOT NULL DEFAULT false;
ALTER TABLE erasures NO FORCE ROW LEVEL SECURITY;
UPDATE source_lines l SET precedes_erased = true
FROM (
    SELECT workspace_id, source, position, lead(number) OVER in_order AS next FROM source_lines
    WHERE source NOT IN ('interview', 'brief') WINDOW in_order AS (PARTITION BY workspace_id, source ORDER BY position)
) AS n
WHERE (l.workspace_id, l.source, l.position) = (n.workspace_id, n.source, n.position) AND n.next - l.number > 1
    AND (l.workspace_id, l.number + 1) IN (SELECT workspace_id, number FROM erasures);
ALTER TABLE erasures FORCE ROW LEVEL SECURITY;

-- While facts are off: by a line's words, what the owner had corrected its fact to.
ALTER TABLE sources ADD corrections jsonb NOT NULL DEFAULT '{}';

ALTER TABLE imports
    ADD senders_status text,  -- what its sender is told, where `status` would give a hidden row away
    ADD changed_at     timestamptz;  -- when its approval changed the memory
UPDATE imports SET
    changed_at = CASE WHEN (report ->> 'undoable')::boolean THEN created_at END,
    report = report || jsonb_build_object('counts', report - ARRAY['format', 'progress', 'redacted', 'warnings']);

-- A waiting row is kept in the shape that it has everywhere else.
ALTER TABLE import_rows
    ADD "row"      jsonb,
    ADD in_file    boolean NOT NULL DEFAULT true,
    ADD section_id uuid,
    ADD wording    text,
    ADD sensitive  text NOT NULL DEFAULT '';
UPDATE import_rows r SET
    in_file = change <> 'removed',
    change = CASE WHEN changed_at_origin THEN 'none' ELSE change END,
    owner_change = CASE WHEN changed_at_origin THEN 'changed_at_origin' ELSE owner_change END,
    visibility = coalesce(d.visibility, r.visibility),
    "row" = jsonb_strip_nulls(jsonb_build_object(
        'number', row_number, 'text', text, 'key_end', length(key), 'bare_start', bare_start,
        'place_detail', place, 'section', pg_temp.section_of(text, bare_start, place), 'source', source,
        'visibility', CASE WHEN d.id IS NULL THEN r.visibility END, 'valid_from', valid_from,
        'valid_until', valid_until, 'created_at', r.created_at, 'origin', origin_business, 'id', origin_id
    ))
FROM imports i LEFT JOIN documents d ON (d.workspace_id, d.id) = (i.workspace_id, i.document_id)
WHERE (i.workspace_id, i.id) = (r.workspace_id, r.import_id);
ALTER TABLE import_rows
    DROP changed_at_origin, DROP row_number, DROP text, DROP source, DROP valid_from, DROP valid_until,
    DROP created_at, DROP origin_business, DROP origin_id, DROP key, DROP bare_start, DROP place,
    ALTER "row" SET NOT NULL,
    ADD PRIMARY KEY (workspace_id, import_id, position);

ALTER TABLE import_effects
    DROP CONSTRAINT import_effects_change_check,
    DROP CONSTRAINT import_effects_pkey,
    ADD old_position integer NOT NULL DEFAULT 1000000,
    ADD PRIMARY KEY (workspace_id, import_id, number, change);
UPDATE import_effects SET
    old_position = old_position + number,
    old_line = old_line || jsonb_build_object('visibility', old_line -> 'row' -> 'visibility', 'row', jsonb_build_object(
        'number', 0, 'text', old_line -> 'row' -> 'text', 'key_end', length(old_line -> 'row' ->> 'key'),
        'bare_start', old_line -> 'row' -> 'bare_start', 'place_detail', old_line -> 'row' -> 'place',
        'valid_until', old_line -> 'row' -> 'valid_until',
        'section', pg_temp.section_of(
            old_line -> 'row' ->> 'text', (old_line -> 'row' ->> 'bare_start')::integer, old_line -> 'row' ->> 'place'
        )
    ))
WHERE jsonb_typeof(old_line) = 'object';

DROP FUNCTION pg_temp.section_of;
ALTER TABLE facts FORCE ROW LEVEL SECURITY, ENABLE TRIGGER USER;
ALTER TABLE wordings FORCE ROW LEVEL SECURITY;
ALTER TABLE documents FORCE ROW LEVEL SECURITY;
ALTER TABLE sections FORCE ROW LEVEL SECURITY;
ALTER TABLE source_lines FORCE ROW LEVEL SECURITY;
ALTER TABLE imports FORCE ROW LEVEL SECURITY;
ALTER TABLE import_rows FORCE ROW LEVEL SECURITY;
ALTER TABLE import_effects FORCE ROW LEVEL SECURITY;

-- As two plain selects, so that a look-up by number uses an index of each.
CREATE OR REPLACE VIEW placed_facts AS
SELECT workspace_id, source, section_id, position, is_note, left(text, bare_start) AS headings, number
FROM source_lines
WHERE number IS NOT NULL AND (made OR visibility = ANY ((SELECT readable_visibilities())::text[]))
UNION ALL
SELECT l.workspace_id, l.source, l.section_id, l.position, l.is_note, left(l.text, l.bare_start), f.number
FROM source_lines l JOIN facts f ON (f.workspace_id, f.stands_in_for) = (l.workspace_id, l.number)
WHERE l.made OR l.visibility = ANY ((SELECT readable_visibilities())::text[]);
