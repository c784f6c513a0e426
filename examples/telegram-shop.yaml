# A Telegram bot that answers with a model, asks an operator before it names a price, and takes payments.
# docs/telegram.md walks through it.
tenants:
  shop:
    bot:
      instructions: >-
        You answer for a phone repair shop. Be brief. When a client agrees to a repair, ask for its payment.
        When you thank them for it, name no amount.
      knowledge: |
        A screen costs 129 EUR and takes an hour. A battery costs 59 EUR.
        We are open Monday to Friday, from nine to six.
    approval:
      required_for: { prices: true }
    # One answer for an album, or for several quick messages.
    burst: { window_seconds: 3 }

connections:
  shop:
    telegram:
      type: telegram
      token: ${TELEGRAM_TOKEN}
      # Send /id in the operators' group, and put the bot's two lines here.
      # operator_chat_id: -4000000000
      # operators: {"100000000": "owner"}
    model:
      type: model
      url: ${MODEL_URL}
      model: ${MODEL_NAME}
      key: ${MODEL_KEY} # Write null for a model that takes no key.
    # stripe:
    #   type: stripe
    #   secret_key: ${STRIPE_SECRET_KEY}
    #   webhook_secret: ${STRIPE_WEBHOOK_SECRET}
    #   success_url: https://t.me/your_bot
