-- For mail that the server has refused for good, through no fault of the recipient's.
ALTER TABLE mail_queue
    ADD COLUMN refusals integer NOT NULL DEFAULT 0,
    ADD COLUMN refusal  text;  -- the server's last reply, without addresses
