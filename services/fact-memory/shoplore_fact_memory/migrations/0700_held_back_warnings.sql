-- The sentences on held-back rows are now written from their counts for each reader, so stored ones would repeat.
-- The table's owner sees no rows while row-level security is forced.
ALTER TABLE imports NO FORCE ROW LEVEL SECURITY;
UPDATE imports SET report = jsonb_set(
    report,
    '{warnings}',
    jsonb_path_query_array(report, '$.warnings[*] ? (!(@ like_regex "^[0-9,]+ rows? (is|are) held back, because "))')
)
WHERE jsonb_path_exists(report, '$.warnings[*] ? (@ like_regex "^[0-9,]+ rows? (is|are) held back, because ")');
ALTER TABLE imports FORCE ROW LEVEL SECURITY;
