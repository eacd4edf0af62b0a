-- One row per workspace, locked by every change. It holds counters only. A deleted workspace keeps it, to
-- refuse late writes.
CREATE TABLE memories (
    workspace_id uuid PRIMARY KEY,
    generation   integer NOT NULL DEFAULT 0,  -- the newest flip of the gateway's switch that was applied
    facts_on     boolean NOT NULL DEFAULT false,
    deleted      boolean NOT NULL DEFAULT false,
    epoch        uuid NOT NULL DEFAULT gen_random_uuid(),  -- changes when search indexes must start afresh
    version      bigint NOT NULL DEFAULT 0,  -- raised by each change, and stamped on the facts that it touches
    last_number  bigint NOT NULL DEFAULT 0,
    fact_count   integer NOT NULL DEFAULT 0 CHECK (fact_count BETWEEN 0 AND 100000)
);

CREATE TABLE facts (
    workspace_id    uuid NOT NULL,
    number          bigint NOT NULL,  -- in order of arrival; never reused
    id              uuid NOT NULL,
    version         bigint NOT NULL,
    text            text NOT NULL,
    fingerprint     uuid NOT NULL,  -- of the words, whatever their case, spacing or final punctuation
    source          text NOT NULL,
    adder_kind      text NOT NULL,
    adder_id        uuid NOT NULL,
    adder_member    uuid,  -- the member behind a sign-in, connector or agent token
    valid_until     date,
    corrected       boolean NOT NULL DEFAULT false,
    withdrawn_at    timestamptz,
    withdraw_reason text CHECK (withdraw_reason IS NULL OR withdrawn_at IS NOT NULL),
    origin_business uuid,  -- where an imported fact was first added, and its id there
    origin_id       uuid,
    origin_mark     uuid NOT NULL,  -- of that pair, or of this workspace and id
    imported_at     timestamptz,
    created_at      timestamptz NOT NULL,
    updated_at      timestamptz NOT NULL,
    PRIMARY KEY (workspace_id, number),
    UNIQUE (workspace_id, id),
    UNIQUE (workspace_id, origin_mark)
);
CREATE INDEX facts_by_words ON facts (workspace_id, fingerprint);
CREATE INDEX facts_by_version ON facts (workspace_id, version);
CREATE INDEX facts_newest ON facts (workspace_id, created_at, number);

CREATE TABLE wordings (
    workspace_id uuid NOT NULL,
    number       bigint NOT NULL,
    position     bigint GENERATED ALWAYS AS IDENTITY,
    text         text NOT NULL,
    fingerprint  uuid NOT NULL,
    replaced_at  timestamptz NOT NULL,
    PRIMARY KEY (workspace_id, number, position)
);
CREATE INDEX wordings_by_words ON wordings (workspace_id, fingerprint);

-- What is left of an erased fact: one-way marks, by which an import knows not to bring it back, and its number,
-- by which search indexes know to drop it.
CREATE TABLE erasures (
    workspace_id uuid NOT NULL,
    mark         uuid NOT NULL,
    number       bigint NOT NULL,
    version      bigint NOT NULL,
    PRIMARY KEY (workspace_id, mark, number)
);
CREATE INDEX erasures_by_version ON erasures (workspace_id, version);

CREATE TABLE system_reads (
    workspace_id uuid NOT NULL,
    day          date NOT NULL,
    fingerprint  uuid NOT NULL,
    system       text NOT NULL,
    count        bigint NOT NULL,
    number       bigint NOT NULL,
    PRIMARY KEY (workspace_id, day, fingerprint)
);

-- Open items only. One that is dealt with is deleted.
CREATE TABLE review_items (
    workspace_id uuid NOT NULL,
    id           uuid NOT NULL DEFAULT gen_random_uuid(),
    kind         text NOT NULL CHECK (kind IN ('conflict', 'proposal', 'question')),
    facts        bigint[] NOT NULL,  -- by number, a conflict's old fact first
    text         text,
    adder_kind   text NOT NULL,
    adder_id     uuid NOT NULL,
    created_at   timestamptz NOT NULL DEFAULT clock_timestamp(),
    PRIMARY KEY (workspace_id, id)
);

CREATE TABLE sources (
    workspace_id uuid NOT NULL,
    kind         text NOT NULL CHECK (kind IN ('interview', 'brief')),
    content      jsonb NOT NULL,  -- the answers, or the text
    author       uuid NOT NULL,
    PRIMARY KEY (workspace_id, kind)
);

-- The fact that says each line of a source, while facts are on.
CREATE TABLE source_lines (
    workspace_id uuid NOT NULL,
    kind         text NOT NULL,
    key          text NOT NULL,  -- an answer's key, or a line's words
    text         text NOT NULL,
    number       bigint NOT NULL,
    made         boolean NOT NULL,  -- false when the memory had those words already
    place        integer NOT NULL,
    PRIMARY KEY (workspace_id, kind, place)
);

CREATE TABLE keep_lists (
    workspace_id uuid PRIMARY KEY,
    terms        text[] NOT NULL
);

CREATE TABLE imports (
    workspace_id uuid NOT NULL,
    id           uuid NOT NULL DEFAULT gen_random_uuid(),
    status       text NOT NULL DEFAULT 'reading'
                 CHECK (status IN ('reading', 'pending', 'approved', 'rejected', 'failed')),
    report       jsonb NOT NULL,  -- format, progress, counts and warnings
    sections     jsonb NOT NULL DEFAULT '{}',  -- these two wait for approval, and are emptied after it
    keep         text[] NOT NULL DEFAULT '{}',
    adder_id     uuid NOT NULL,
    alive_at     timestamptz NOT NULL DEFAULT now(),  -- when the process that reads it last said so
    created_at   timestamptz NOT NULL DEFAULT clock_timestamp(),
    PRIMARY KEY (workspace_id, id)
);
CREATE UNIQUE INDEX imports_one_at_a_time ON imports (workspace_id) WHERE status = 'reading';

CREATE TABLE import_rows (
    workspace_id    uuid NOT NULL,
    import_id       uuid NOT NULL,
    changed         boolean NOT NULL,  -- at its origin, since it was imported: shown, never added
    position        integer NOT NULL,
    row_number      integer NOT NULL,
    fingerprint     uuid NOT NULL,
    text            text NOT NULL,
    source          text NOT NULL,
    valid_until     date,
    created_at      timestamptz,
    origin_business uuid,
    origin_id       uuid,
    PRIMARY KEY (workspace_id, import_id, changed, position)
);

-- A transaction sees and writes only the workspace that it names, whatever its queries say.
DO $$
DECLARE
    name text;
BEGIN
    FOREACH name IN ARRAY ARRAY[
        'memories', 'facts', 'wordings', 'erasures', 'system_reads', 'review_items', 'sources', 'source_lines',
        'keep_lists', 'imports', 'import_rows'
    ] LOOP
        EXECUTE format('ALTER TABLE %I ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY', name);
        EXECUTE format(
            'CREATE POLICY own_workspace ON %I USING '
            '(workspace_id = nullif(current_setting(''shoplore.workspace'', true), '''')::uuid)',
            name
        );
    END LOOP;
END $$;

-- A replica checks all its cached indexes against the counters in one query.
CREATE POLICY counters_are_readable ON memories FOR SELECT USING (true);

CREATE TABLE outbox (
    id         uuid PRIMARY KEY,
    event      text NOT NULL,
    created_at timestamptz NOT NULL DEFAULT now(),
    due_at     timestamptz NOT NULL DEFAULT now()
);
CREATE INDEX outbox_due ON outbox (due_at);
