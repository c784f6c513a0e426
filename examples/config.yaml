tenants:
  shop:
    operator_mode: semi_auto
    pricing_action: { type: call_http, name: fetch_price }
    channel_accounts:
      website-chat: { operator_mode: auto }
    stages:
      quote:
        template_id: repair_quote
      prepayment:
        on_enter_actions:
          - { type: send_template, template_id: payment_link }
        wait_for: payment_confirmation
    ctas:
      call_me: { goal: escalate }
    prompts:
      device.model: Ask which model it is, and say where the client can look it up.
    approval: { timeout_seconds: 600, on_timeout: escalate }
