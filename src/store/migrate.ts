import { sql } from 'drizzle-orm'
import { type MigrationMeta, readMigrationFiles } from 'drizzle-orm/migrator'
import { packageFile } from '../package-files.js'
import { type Db, query, StoreError } from './store.js'

export function shippedMigrations(): MigrationMeta[] {
  return readMigrationFiles({ migrationsFolder: packageFile('drizzle') })
}

/** Drizzle's own migrator takes no lock, so instances that start together would collide. */
export async function migrate(db: Db, migrations: MigrationMeta[] = shippedMigrations()): Promise<void> {
  await db.transaction(async (tx) => {
    // At a stricter level, the instance that waited for the lock would not see what the first one did.
    await tx.execute(sql`set transaction isolation level read committed`)
    await tx.execute(sql`select pg_advisory_xact_lock(hashtext('dialog-planner:migrate'))`)
    // `if not exists` would still need the right to create, which a shared database may not grant.
    const schemas = await query(tx, sql`select 1 from pg_namespace where nspname = 'planner'`)
    if (schemas.length === 0) await tx.execute(sql`create schema planner`)
    const tables = await query(
      tx,
      sql`select 1 from pg_tables where schemaname = 'planner' and tablename = 'migrations'`,
    )
    if (tables.length === 0) {
      await tx.execute(sql`create table planner.migrations (
        position integer primary key, hash text not null, applied_at timestamptz not null default now())`)
    }
    const applied = await query(tx, sql`select position from planner.migrations`)
    if (applied.length > migrations.length) {
      throw new StoreError(
        `the database is from a newer release: it has ${applied.length} migrations, and this release knows ${migrations.length}`,
      )
    }
    for (const [position, migration] of [...migrations.entries()].slice(applied.length)) {
      for (const text of migration.sql) await tx.execute(sql.raw(text))
      await tx.execute(sql`insert into planner.migrations (position, hash) values (${position}, ${migration.hash})`)
    }
  })
}
