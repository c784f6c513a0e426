CREATE TABLE "planner"."action_plan_versions" (
	"tenant_id" text COLLATE "C" NOT NULL,
	"name" text COLLATE "C" NOT NULL,
	"version" integer NOT NULL,
	"document" text NOT NULL,
	CONSTRAINT "action_plan_versions_pk" PRIMARY KEY("tenant_id","name","version")
);
--> statement-breakpoint
CREATE TABLE "planner"."action_plans" (
	"tenant_id" text COLLATE "C" NOT NULL,
	"name" text COLLATE "C" NOT NULL,
	"revision" integer NOT NULL,
	"state" text NOT NULL,
	CONSTRAINT "action_plans_pk" PRIMARY KEY("tenant_id","name")
);
--> statement-breakpoint
CREATE TABLE "planner"."api_keys" (
	"id" uuid PRIMARY KEY NOT NULL,
	"tenant_id" text COLLATE "C",
	"name" text NOT NULL,
	"role" text NOT NULL,
	"hash" text COLLATE "C" NOT NULL,
	"created_at" timestamp (3) with time zone NOT NULL
);
--> statement-breakpoint
CREATE TABLE "planner"."elo_t_channel_accounts" (
	"tenant_id" text COLLATE "C" NOT NULL,
	"channel_account_id" text COLLATE "C" NOT NULL,
	"operator_mode" text,
	"action_plan" text COLLATE "C",
	CONSTRAINT "channel_accounts_pk" PRIMARY KEY("tenant_id","channel_account_id")
);
--> statement-breakpoint
CREATE TABLE "planner"."elo_t_dialogs" (
	"tenant_id" text COLLATE "C" NOT NULL,
	"dialog_id" text COLLATE "C" NOT NULL,
	"version" integer NOT NULL,
	"state" text NOT NULL,
	"status" text NOT NULL,
	"operator_mode" text NOT NULL,
	"assignee" text COLLATE "C",
	"waiting_for" text,
	"waiting_since" timestamp (3) with time zone,
	"due_at" timestamp (3) with time zone,
	"updated_at" timestamp (3) with time zone NOT NULL,
	"message_seq" integer,
	"pruned_message" text,
	CONSTRAINT "dialogs_pk" PRIMARY KEY("tenant_id","dialog_id")
);
--> statement-breakpoint
CREATE TABLE "planner"."escalations" (
	"tenant_id" text COLLATE "C" NOT NULL,
	"position" bigserial NOT NULL,
	"loop_id" text COLLATE "C" NOT NULL,
	"dialog_id" text COLLATE "C",
	"entry" text NOT NULL,
	CONSTRAINT "escalations_pk" PRIMARY KEY("tenant_id","position")
);
--> statement-breakpoint
CREATE TABLE "planner"."elo_t_events" (
	"tenant_id" text COLLATE "C" NOT NULL,
	"dialog_id" text COLLATE "C" NOT NULL,
	"seq" integer NOT NULL,
	"type" text NOT NULL,
	"at" timestamp (3) with time zone NOT NULL,
	"actor" text NOT NULL,
	"trace_id" text NOT NULL,
	"author" text,
	"replied" boolean NOT NULL,
	"was_dead" boolean DEFAULT false NOT NULL,
	"message_key" uuid,
	"request_key" uuid,
	"request_hash" uuid,
	"draft_goal" text,
	"draft_outcome" text,
	"escalation_cause" text,
	"waited_ms" double precision,
	"input" text,
	"record" text NOT NULL,
	CONSTRAINT "events_pk" PRIMARY KEY("tenant_id","dialog_id","seq")
);
--> statement-breakpoint
CREATE TABLE "planner"."elo_funnel_stages" (
	"tenant_id" text COLLATE "C" NOT NULL,
	"code" text COLLATE "C" NOT NULL,
	"settings" text NOT NULL,
	CONSTRAINT "funnel_stages_pk" PRIMARY KEY("tenant_id","code")
);
--> statement-breakpoint
CREATE TABLE "planner"."outbox_lanes" (
	"tenant_id" text COLLATE "C" NOT NULL,
	"dialog_id" text COLLATE "C" NOT NULL,
	"queued" integer NOT NULL,
	"is_failing" boolean DEFAULT false NOT NULL,
	"due_at" timestamp (3) with time zone NOT NULL,
	"lease" uuid,
	CONSTRAINT "lanes_pk" PRIMARY KEY("tenant_id","dialog_id")
);
--> statement-breakpoint
CREATE TABLE "planner"."outbox" (
	"tenant_id" text COLLATE "C" NOT NULL,
	"dialog_id" text COLLATE "C" NOT NULL,
	"seq" integer NOT NULL,
	"plan_id" uuid NOT NULL,
	"message_seq" integer,
	"duration_ms" integer NOT NULL,
	"queued_at" timestamp (3) with time zone NOT NULL,
	"attempts" integer DEFAULT 0 NOT NULL,
	"last_error" text,
	"is_dead" boolean DEFAULT false NOT NULL,
	CONSTRAINT "outbox_pk" PRIMARY KEY("tenant_id","dialog_id","seq")
);
--> statement-breakpoint
CREATE TABLE "planner"."elo_prompts" (
	"tenant_id" text COLLATE "C" NOT NULL,
	"code" text COLLATE "C" NOT NULL,
	"text_json" text NOT NULL,
	CONSTRAINT "prompts_pk" PRIMARY KEY("tenant_id","code")
);
--> statement-breakpoint
CREATE TABLE "planner"."receipts" (
	"tenant_id" text COLLATE "C" NOT NULL,
	"dialog_id" text COLLATE "C" NOT NULL,
	"key" text COLLATE "C" NOT NULL,
	"is_kept" boolean NOT NULL,
	"at" timestamp (3) with time zone NOT NULL,
	"receipt" text NOT NULL,
	CONSTRAINT "receipts_pk" PRIMARY KEY("tenant_id","dialog_id","key")
);
--> statement-breakpoint
CREATE TABLE "planner"."tenants" (
	"tenant_id" text COLLATE "C" PRIMARY KEY NOT NULL,
	"revision" uuid NOT NULL,
	"settings" text NOT NULL
);
--> statement-breakpoint
CREATE UNIQUE INDEX "api_keys_hash" ON "planner"."api_keys" USING btree ("hash");--> statement-breakpoint
CREATE INDEX "dialogs_waiting" ON "planner"."elo_t_dialogs" USING btree ("tenant_id","waiting_since","dialog_id") WHERE waiting_since is not null;--> statement-breakpoint
CREATE INDEX "dialogs_waiting_for" ON "planner"."elo_t_dialogs" USING btree ("tenant_id","waiting_for","waiting_since","dialog_id") WHERE waiting_since is not null;--> statement-breakpoint
CREATE INDEX "dialogs_assignee" ON "planner"."elo_t_dialogs" USING btree ("tenant_id","assignee","waiting_since","dialog_id") WHERE assignee is not null;--> statement-breakpoint
CREATE INDEX "dialogs_due" ON "planner"."elo_t_dialogs" USING btree ("due_at") WHERE due_at is not null;--> statement-breakpoint
CREATE INDEX "escalations_loop" ON "planner"."escalations" USING btree ("tenant_id","loop_id","position");--> statement-breakpoint
CREATE INDEX "escalations_dialog" ON "planner"."escalations" USING btree ("tenant_id","dialog_id","position");--> statement-breakpoint
CREATE INDEX "events_message_key" ON "planner"."elo_t_events" USING btree ("message_key") WHERE message_key is not null;--> statement-breakpoint
CREATE INDEX "events_request_key" ON "planner"."elo_t_events" USING btree ("request_key") WHERE request_key is not null;--> statement-breakpoint
CREATE INDEX "events_at" ON "planner"."elo_t_events" USING btree ("tenant_id","at") WHERE seq > 0;--> statement-breakpoint
CREATE INDEX "lanes_due" ON "planner"."outbox_lanes" USING btree ("is_failing","due_at") WHERE queued > 0;--> statement-breakpoint
CREATE INDEX "outbox_dead" ON "planner"."outbox" USING btree ("tenant_id","dialog_id","seq") WHERE is_dead;