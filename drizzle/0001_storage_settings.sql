-- Room in each page lets a dialog's update stay there, touching no index.
ALTER TABLE "planner"."elo_t_dialogs" SET (fillfactor = 80);--> statement-breakpoint
-- Compress a long entry in place, and move it out of the row only if it does not fit a page.
ALTER TABLE "planner"."elo_t_events" ALTER COLUMN "input" SET STORAGE MAIN, ALTER COLUMN "record" SET STORAGE MAIN;--> statement-breakpoint
-- The default compression gives up on a typical message; lz4 takes a fifth off it, and is faster. Not every build has it.
DO $$ BEGIN
  IF EXISTS (SELECT FROM pg_settings WHERE name = 'default_toast_compression' AND 'lz4' = ANY(enumvals)) THEN
    EXECUTE 'ALTER TABLE "planner"."elo_t_events" ALTER COLUMN "input" SET COMPRESSION lz4, ALTER COLUMN "record" SET COMPRESSION lz4';
  END IF;
END $$;--> statement-breakpoint
-- The queues turn over all the time, whatever their size.
ALTER TABLE "planner"."outbox" SET (autovacuum_vacuum_scale_factor = 0, autovacuum_vacuum_threshold = 5000, vacuum_truncate = false);--> statement-breakpoint
ALTER TABLE "planner"."outbox_lanes" SET (autovacuum_vacuum_scale_factor = 0, autovacuum_vacuum_threshold = 5000, vacuum_truncate = false);
