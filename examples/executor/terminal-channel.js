// Prints what a real channel would do. Replace it with calls to your messenger and your CRM.
function print({ dialog_id }, line) {
  // A terminal would obey control codes in a client's or a model's text.
  console.log(`[${dialog_id}] ${line}`.replace(/\p{Cc}+/gu, ' '))
}

export const terminalChannel = {
  async send(delivery, text) {
    print(delivery, `reply sent: ${text}`)
  },
  async run(delivery, { action_type, action_config }) {
    print(delivery, `action: ${action_type} ${JSON.stringify(action_config)}`)
  },
}
