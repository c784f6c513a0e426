// How the audit reads a history.
export const regions = (state) => state.open ?? {}
export const isAwaiting = (state) => regions(state).payment === 'payment_confirmation'
export const ofType = (history, type) => history.filter((entry) => entry.type === type)
