-- A document, like the brief, is a tree of sections, and each of its rows lies in one of them.
CREATE TABLE sections (
    workspace_id   uuid NOT NULL,
    source         text NOT NULL,  -- as in source_lines
    id             uuid NOT NULL,
    parent_id      uuid,
    title          text NOT NULL,  -- empty for the rows that stand under no heading
    depth          integer NOT NULL,  -- 0 for an outermost section
    position       integer NOT NULL,  -- in the source's order, so a parent comes before its children
    visibility     text NOT NULL CHECK (visibility IN ('public', 'team', 'owners')),
    own_visibility text,  -- what the owner chose for it. Without one, it follows its parent or its source
    PRIMARY KEY (workspace_id, source, id)
);

ALTER TABLE source_lines
    ADD section_id uuid,
    ADD is_note    boolean NOT NULL DEFAULT false;

ALTER TABLE facts
    -- What the owner chose for this very fact. Without one, a row's fact follows its section.
    ADD own_visibility text,
    -- It replaced a row's fact, whose number this is, and so is read in that row's place.
    ADD stands_in_for  bigint;
CREATE INDEX facts_standing_in ON facts (workspace_id, stands_in_for) WHERE stands_in_for IS NOT NULL;

-- The tables' owner sees no rows while row-level security is forced. No count of facts changes here.
ALTER TABLE facts NO FORCE ROW LEVEL SECURITY, DISABLE TRIGGER USER;
ALTER TABLE source_lines NO FORCE ROW LEVEL SECURITY;

-- Existing rows get one level of sections: the headings that open their text, else the name in their place
-- ("Drinks" of "Drinks, row 4"). The next edition brings the whole tree.
CREATE TEMPORARY TABLE titled ON COMMIT DROP AS
SELECT workspace_id, source, position, visibility, CASE
    WHEN bare_start > 0 THEN rtrim(left(text, bare_start), ': ')
    ELSE regexp_replace(place, '(^|, )(table \d+, )?(row|line|page|paragraph) \d+$', '')
END AS title
FROM source_lines WHERE source <> 'interview';

INSERT INTO sections (workspace_id, source, id, title, depth, position, visibility)
SELECT workspace_id, source, gen_random_uuid(), title, 0, min(position), min(visibility)
FROM titled GROUP BY workspace_id, source, title;

UPDATE source_lines l SET section_id = s.id
FROM titled t JOIN sections s USING (workspace_id, source, title)
WHERE (l.workspace_id, l.source, l.position) = (t.workspace_id, t.source, t.position);

-- Only the owner can have made a row's fact differ from its source.
UPDATE facts f SET own_visibility = f.visibility
FROM source_lines l
WHERE (l.workspace_id, l.number) = (f.workspace_id, f.number)
    AND l.made AND l.source <> 'interview' AND l.visibility <> f.visibility;

ALTER TABLE facts FORCE ROW LEVEL SECURITY, ENABLE TRIGGER USER;
ALTER TABLE source_lines FORCE ROW LEVEL SECURITY;
ALTER TABLE sections ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY;
CREATE POLICY own_workspace ON sections
    USING (workspace_id = nullif(current_setting('shoplore.workspace', true), '')::uuid);

-- A handbook for the team exists for customers too, once one of its sections is opened to them.
ALTER POLICY readable ON documents USING (
    visibility = ANY ((SELECT readable_visibilities())::text[])
    OR EXISTS (
        SELECT FROM sections s
        WHERE s.workspace_id = documents.workspace_id AND s.source = documents.id::text
            AND s.visibility = ANY ((SELECT readable_visibilities())::text[])
    )
);

-- Where each fact is read in each source. Join it to `facts` by number, which leaves out what is hidden.
-- `headings` is how the row's text starts, and need not be repeated under its section's title.
-- A row that relies on another's fact is left out for those who may not read the row's own section.
CREATE VIEW placed_facts AS
SELECT l.workspace_id, l.source, l.section_id, l.position, l.is_note, left(l.text, l.bare_start) AS headings,
    said.number
FROM source_lines l, LATERAL (
    SELECT l.number
    UNION ALL SELECT f.number FROM facts f WHERE f.workspace_id = l.workspace_id AND f.stands_in_for = l.number
) AS said
WHERE l.number IS NOT NULL AND (l.made OR l.visibility = ANY ((SELECT readable_visibilities())::text[]));
