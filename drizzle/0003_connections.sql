CREATE TABLE "planner"."connection_health" (
	"tenant_id" text COLLATE "C" NOT NULL,
	"name" text COLLATE "C" NOT NULL,
	"activity" text COLLATE "C" NOT NULL,
	"at" timestamp (3) with time zone NOT NULL,
	"error" text,
	CONSTRAINT "connection_health_pk" PRIMARY KEY("tenant_id","name","activity")
);
--> statement-breakpoint
CREATE TABLE "planner"."connection_notes" (
	"tenant_id" text COLLATE "C" NOT NULL,
	"name" text COLLATE "C" NOT NULL,
	"key" text COLLATE "C" NOT NULL,
	"dialog_id" text COLLATE "C",
	"written_at" timestamp (3) with time zone NOT NULL,
	"value" text NOT NULL,
	CONSTRAINT "connection_notes_pk" PRIMARY KEY("tenant_id","name","key")
);
--> statement-breakpoint
CREATE TABLE "planner"."connection_tasks" (
	"tenant_id" text COLLATE "C" NOT NULL,
	"dialog_id" text COLLATE "C" NOT NULL,
	"name" text COLLATE "C" NOT NULL,
	"work" text COLLATE "C" NOT NULL,
	"wanted" integer DEFAULT 1 NOT NULL,
	"attempts" integer DEFAULT 0 NOT NULL,
	"due_at" timestamp (3) with time zone NOT NULL,
	"lease" uuid,
	"share" text COLLATE "C" NOT NULL,
	CONSTRAINT "connection_tasks_pk" PRIMARY KEY("tenant_id","dialog_id","name")
);
--> statement-breakpoint
CREATE TABLE "planner"."connections" (
	"tenant_id" text COLLATE "C" NOT NULL,
	"name" text COLLATE "C" NOT NULL,
	"definition" text NOT NULL,
	"sealed_secrets" text,
	CONSTRAINT "connections_pk" PRIMARY KEY("tenant_id","name")
);
--> statement-breakpoint
DROP INDEX "planner"."lanes_due";--> statement-breakpoint
ALTER TABLE "planner"."outbox_lanes" ADD COLUMN "lane" text COLLATE "C" DEFAULT 'main' NOT NULL;--> statement-breakpoint
ALTER TABLE "planner"."outbox_lanes" ADD COLUMN "share" text COLLATE "C" DEFAULT '' NOT NULL;--> statement-breakpoint
ALTER TABLE "planner"."outbox" ADD COLUMN "lane" text COLLATE "C" DEFAULT 'main' NOT NULL;--> statement-breakpoint
ALTER TABLE "planner"."outbox" ADD COLUMN "is_shared" boolean DEFAULT false NOT NULL;--> statement-breakpoint
ALTER TABLE "planner"."outbox" ADD COLUMN "omits_payment" boolean DEFAULT false NOT NULL;--> statement-breakpoint
CREATE INDEX "connection_notes_dialog" ON "planner"."connection_notes" USING btree ("tenant_id","dialog_id") WHERE dialog_id is not null;--> statement-breakpoint
CREATE INDEX "connection_notes_at" ON "planner"."connection_notes" USING btree ("tenant_id","written_at") WHERE written_at > '-infinity';--> statement-breakpoint
CREATE INDEX "connection_tasks_due" ON "planner"."connection_tasks" USING btree ("share","work","due_at") WHERE wanted > 0;--> statement-breakpoint
CREATE INDEX "lanes_due" ON "planner"."outbox_lanes" USING btree ("share","is_failing","due_at") WHERE queued > 0;--> statement-breakpoint
ALTER TABLE "planner"."outbox_lanes" DROP CONSTRAINT "lanes_pk";
--> statement-breakpoint
ALTER TABLE "planner"."outbox_lanes" ADD CONSTRAINT "lanes_pk" PRIMARY KEY("tenant_id","dialog_id","lane");--> statement-breakpoint
ALTER TABLE "planner"."outbox" DROP CONSTRAINT "outbox_pk";
--> statement-breakpoint
ALTER TABLE "planner"."outbox" ADD CONSTRAINT "outbox_pk" PRIMARY KEY("tenant_id","dialog_id","seq","lane");