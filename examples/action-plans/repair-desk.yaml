# A phone repair desk: find the fault, quote a price that an operator approves, book the visit.
PatternSelection:
  is_multi_workflow: false
  pack_name: Repair desk
  workflows:
    - name: RepairDesk
      role: primary
      description: Takes a client from a fault to a booked repair
      pattern_id: 1
      pattern_name: Context-Aware Routing

WorkflowStrategy:
  workflow_name: Repair desk
  workflow_description: Diagnoses a broken device, quotes the repair and books a visit.
  human_in_loop: true
  modules:
    - module_index: 0
      module_name: Diagnosis
      module_description: Learn what is broken.
      pattern_id: 1
      pattern_name: Context-Aware Routing
      agents_needed: [Reception, ScreenExpert, BatteryExpert]
    - module_index: 1
      module_name: Quote
      module_description: Work out a price, and have an operator approve it.
      pattern_id: 3
      pattern_name: Feedback Loop
      agents_needed: [Estimator, QuoteReviewer]
    - module_index: 2
      module_name: Booking
      module_description: Agree a time, or pass the client to a person.
      pattern_id: 2
      pattern_name: Escalation
      agents_needed: [Scheduler, SeniorScheduler]
    - module_index: 3
      module_name: Confirmation
      module_description: Send the client a summary.
      pattern_id: 6
      pattern_name: Pipeline
      agents_needed: [SummaryWriter]

ModuleAgents:
  - module_index: 0
    agents:
      - agent_name: Reception
        agent_type: intake
        objective: Ask for the device and the symptom, then choose an expert.
        human_interaction: context
      - agent_name: ScreenExpert
        agent_type: worker
        objective: Tell broken glass from a broken display.
        human_interaction: none
        agent_tools:
          - name: find_part
            integration: inventory
            purpose: Look up a part for this model and whether it is in stock
      - agent_name: BatteryExpert
        agent_type: worker
        objective: Tell a worn battery from a charging fault.
        human_interaction: none
  - module_index: 1
    agents:
      - agent_name: Estimator
        agent_type: worker
        objective: Add up parts and labour.
        human_interaction: none
        agent_tools:
          - name: price_repair
            purpose: Read the price of a repair from the price list
      - agent_name: QuoteReviewer
        agent_type: evaluator
        objective: Check the estimate and put the quote to the client.
        human_interaction: approval
        agent_tools:
          - name: show_quote
            purpose: Show the quote to an operator for approval
            interaction_mode: inline
  - module_index: 2
    agents:
      - agent_name: Scheduler
        agent_type: worker
        objective: Offer the free slots and book one.
        human_interaction: context
        agent_tools:
          - name: book_slot
            integration: calendar
            purpose: Reserve a slot at the workshop
      - agent_name: SeniorScheduler
        agent_type: worker
        objective: Arrange a courier or a visit out of hours.
        human_interaction: feedback
  - module_index: 3
    agents:
      - agent_name: SummaryWriter
        agent_type: generator
        objective: Sum up the repair, the price and the time in one message.
        human_interaction: single

TechnicalBlueprint:
  global_context_variables:
    - name: quoted_price
      type: computed
      purpose: The price that the client was given
      trigger_hint: Set when an operator approves the quote
  ui_components:
    - module_name: Quote
      agent: QuoteReviewer
      tool: show_quote
      label: Approve the quote
      component: QuoteCard
      display: inline
      ui_pattern: two_step_confirmation
      summary: Lists parts, labour and the total
