CREATE TABLE "planner"."action_plan_history" (
	"tenant_id" text COLLATE "C" NOT NULL,
	"name" text COLLATE "C" NOT NULL,
	"version" integer NOT NULL,
	"outcome" text NOT NULL,
	"content" text NOT NULL,
	CONSTRAINT "action_plan_history_pk" PRIMARY KEY("tenant_id","name","version")
);
--> statement-breakpoint
ALTER TABLE "planner"."action_plans" ADD COLUMN "due_at" timestamp (3) with time zone;--> statement-breakpoint
ALTER TABLE "planner"."action_plans" ADD COLUMN "lease" uuid;--> statement-breakpoint
CREATE INDEX "action_plans_due" ON "planner"."action_plans" USING btree ("due_at") WHERE due_at is not null;