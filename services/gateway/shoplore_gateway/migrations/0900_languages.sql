-- `language` is the person's choice for the dashboard, and NULL while it follows their browser.
-- `locale`, such as de_AT, is what the dashboard was last shown to them in. Their mail is written in it.
ALTER TABLE users ADD COLUMN language text, ADD COLUMN locale text;
