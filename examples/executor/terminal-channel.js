// Prints what a real channel would do. Replace it with calls to your messenger and your CRM.
function print({ dialog_id }, line) {
  // A terminal would obey control codes in a client's or a model's text.
  console.log(`[${dialog_id}] ${line}`.replace(/\p{Cc}+/gu, ' '))
}

export const terminalChannel = {
  /** Gives the message's id in the messenger, by which the planner knows its echo. */
  async send(delivery, text) {
    print(delivery, `reply sent: ${text}`)
    return crypto.randomUUID()
  },
  async run(delivery, { action_type, action_config }) {
    print(delivery, `action: ${action_type} ${JSON.stringify(action_config)}`)
  },
}
