-- For a followed site's row, the one-way mark of its page. The row stays while that page cannot be fetched.
ALTER TABLE source_lines ADD COLUMN page text NOT NULL DEFAULT '';
