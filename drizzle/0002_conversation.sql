CREATE TABLE "planner"."backfills" (
	"step" integer PRIMARY KEY NOT NULL,
	"name" text NOT NULL,
	"position" text
);
--> statement-breakpoint
CREATE TABLE "planner"."dialog_marks" (
	"tenant_id" text COLLATE "C" NOT NULL,
	"dialog_id" text COLLATE "C" NOT NULL,
	"kind" text COLLATE "C" NOT NULL,
	"since" timestamp (3) with time zone NOT NULL,
	CONSTRAINT "marks_pk" PRIMARY KEY("tenant_id","dialog_id","kind")
);
--> statement-breakpoint
CREATE TABLE "planner"."search_queue" (
	"tenant_id" text COLLATE "C" NOT NULL,
	"dialog_id" text COLLATE "C" NOT NULL,
	"version" integer NOT NULL,
	"terms" text NOT NULL,
	CONSTRAINT "search_queue_pk" PRIMARY KEY("tenant_id","dialog_id","version")
);
--> statement-breakpoint
CREATE TABLE "planner"."search_terms" (
	"tenant_id" text COLLATE "C" NOT NULL,
	"dialog_id" text COLLATE "C" NOT NULL,
	"term" text COLLATE "C" NOT NULL,
	CONSTRAINT "search_terms_pk" PRIMARY KEY("tenant_id","dialog_id","term")
);
--> statement-breakpoint
ALTER TABLE "planner"."elo_t_dialogs" ADD COLUMN "contact" text;--> statement-breakpoint
ALTER TABLE "planner"."elo_t_events" ADD COLUMN "was_muted" boolean;--> statement-breakpoint
ALTER TABLE "planner"."elo_t_events" ADD COLUMN "was_spot_check" boolean;--> statement-breakpoint
ALTER TABLE "planner"."elo_t_events" ADD COLUMN "answered_earlier" smallint;--> statement-breakpoint
ALTER TABLE "planner"."elo_t_events" ADD COLUMN "words" text;--> statement-breakpoint
ALTER TABLE "planner"."outbox_lanes" ADD COLUMN "failing_since" timestamp (3) with time zone;--> statement-breakpoint
CREATE INDEX "marks_since" ON "planner"."dialog_marks" USING btree ("tenant_id","kind","since","dialog_id") WHERE since > '-infinity';--> statement-breakpoint
CREATE INDEX "search_terms_term" ON "planner"."search_terms" USING btree ("tenant_id","term","dialog_id") WHERE length(term) > 0;--> statement-breakpoint
CREATE INDEX "lanes_failing" ON "planner"."outbox_lanes" USING btree ("tenant_id","failing_since","dialog_id") WHERE failing_since is not null;--> statement-breakpoint
ALTER TABLE "planner"."search_queue" SET (autovacuum_vacuum_scale_factor = 0, autovacuum_vacuum_threshold = 5000, vacuum_truncate = false);--> statement-breakpoint
-- Before PostgreSQL compresses a long entry, it moves every other text of over 24 bytes out of the row, at an insert each.
ALTER TABLE "planner"."elo_t_events" ALTER COLUMN "tenant_id" SET STORAGE MAIN, ALTER COLUMN "dialog_id" SET STORAGE MAIN, ALTER COLUMN "trace_id" SET STORAGE MAIN, ALTER COLUMN "words" SET STORAGE MAIN;--> statement-breakpoint
-- Existing dialogs are brought up to date in the background, so that no start waits for them.
INSERT INTO "planner"."backfills" ("step", "name")
SELECT * FROM (VALUES (1, 'waiting_dialogs'), (2, 'words'), (3, 'all_dialogs')) passes
WHERE EXISTS (SELECT FROM "planner"."elo_t_dialogs");
