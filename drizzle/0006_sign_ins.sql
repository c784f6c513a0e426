CREATE TABLE "planner"."sign_ins" (
	"code_hash" text COLLATE "C" PRIMARY KEY NOT NULL,
	"key_id" uuid NOT NULL,
	"expires_at" timestamp (3) with time zone NOT NULL,
	"secret_hash" text COLLATE "C"
);
--> statement-breakpoint
ALTER TABLE "planner"."api_keys" ADD COLUMN "last_used_at" timestamp (3) with time zone;--> statement-breakpoint
CREATE UNIQUE INDEX "sign_ins_secret" ON "planner"."sign_ins" USING btree ("secret_hash");--> statement-breakpoint
CREATE INDEX "sign_ins_key" ON "planner"."sign_ins" USING btree ("key_id");