-- One-way marks of the site's pages that failed at the last fetch, and of those that may lie behind them.
ALTER TABLE followed_addresses ADD COLUMN missed_marks text[] NOT NULL DEFAULT '{}';
