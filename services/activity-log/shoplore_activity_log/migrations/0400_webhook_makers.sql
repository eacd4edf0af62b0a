ALTER TABLE webhooks
    -- Who gave its address. It is paused, and this emptied, when they stop being an owner or admin.
    ADD COLUMN made_by uuid,
    DROP CONSTRAINT webhooks_off_reason_check,
    ADD CHECK (off_reason IN ('paused', 'failing', 'gone', 'secret_lost'));

UPDATE webhooks w SET made_by = e.actor_id
FROM events e WHERE (e.workspace_id, e.target_id, e.action) = (w.workspace_id, w.id, 'webhook.create');
