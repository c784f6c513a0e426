-- Room in each page lets a dialog's update stay there, touching no index.
ALTER TABLE "planner"."elo_t_dialogs" SET (fillfactor = 70);--> statement-breakpoint
-- Compress a long entry in place, and move it out of the row only if it does not fit a page.
ALTER TABLE "planner"."elo_t_events" ALTER COLUMN "input" SET STORAGE MAIN, ALTER COLUMN "record" SET STORAGE MAIN;--> statement-breakpoint
-- The queues turn over all the time, whatever their size.
ALTER TABLE "planner"."outbox" SET (autovacuum_vacuum_scale_factor = 0, autovacuum_vacuum_threshold = 5000, vacuum_truncate = false);--> statement-breakpoint
ALTER TABLE "planner"."outbox_lanes" SET (autovacuum_vacuum_scale_factor = 0, autovacuum_vacuum_threshold = 5000, vacuum_truncate = false);
