DROP INDEX "planner"."lanes_due";--> statement-breakpoint
CREATE INDEX "lanes_due" ON "planner"."outbox_lanes" USING btree ("share","tenant_id","is_failing","due_at") WHERE queued > 0;