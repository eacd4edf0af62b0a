-- Raised after each change of the Business page, so that no replica goes on using what it has read of it.
ALTER TABLE workspaces ADD page_changes integer NOT NULL DEFAULT 0;
