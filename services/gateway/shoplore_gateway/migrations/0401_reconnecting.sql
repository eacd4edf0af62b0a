-- Collecting this code revokes the member's older connectors of the same name.
ALTER TABLE oauth_tickets ADD COLUMN ends_older boolean NOT NULL DEFAULT false;
