/** Of a key, a sign-in link's code, and the secret that a browser gets for that code. */
export const SECRET_PREFIXES = { key: 'dpk_', code: 'dpc_', browser: 'dpb_' }
