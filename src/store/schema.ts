// JSON is kept in text columns: jsonb would refuse \u0000 and lone surrogates, and round big integers.
export * from './tables/connections.js'
export * from './tables/dialogs.js'
export * from './tables/outbox.js'
export * from './tables/tenants.js'
