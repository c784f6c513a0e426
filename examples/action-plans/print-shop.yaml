# A plan in layers, as a chain of models writes it: one document for each step, and explicit handoff rules.
PatternSelection:
  workflows:
    - name: Print shop
      role: primary
      pattern_name: Feedback Loop
---
WorkflowStrategy:
  workflow_name: Print shop
  workflow_description: Takes an order for printed cards, proofs the wording and confirms the job.
  modules:
    - module_index: 0
      module_name: Order
      pattern_name: Feedback Loop
      agents_needed: [Counter]
    - module_index: 1
      module_name: Wording
      pattern_name: Feedback Loop
      agents_needed: [Copywriter]
    - module_index: 2
      module_name: Proof
      pattern_name: Feedback Loop
      agents_needed: [Proofreader]
    - module_index: 3
      module_name: Confirmation
      pattern_name: Feedback Loop
      agents_needed: [Dispatcher]
---
StateArchitecture:
  global_context_variables:
    - name: quantity
      type: state
      purpose: How many cards to print.
    - name: wording
      type: content
      purpose: The latest text of the card.
---
AgentRoster:
  agents:
    - agent_name: Counter
      objective: Learn what is to be printed, and how many.
      human_interaction: context
    - agent_name: Copywriter
      objective: Write the text of the card.
      human_interaction: none
    - agent_name: Proofreader
      objective: Read the text back to the client, and collect corrections.
      human_interaction: context
    - agent_name: Dispatcher
      objective: Confirm the job and the day of collection.
      human_interaction: context
---
ToolPlanning:
  agent_tools:
    - name: price_job
      agent: Counter
      purpose: Work out the price from the paper and the quantity.
    - name: queue_job
      agent: Dispatcher
      purpose: Put the job in the print queue.
---
handoff_rules:
  - source_agent: Counter
    target_agent: Copywriter
    handoff_type: condition
    condition: The client needs a text written
  - source_agent: Counter
    target_agent: Proofreader
    handoff_type: condition
    condition: The client has a text already
  - source_agent: Copywriter
    target_agent: Proofreader
    handoff_type: after_work
  - source_agent: Proofreader
    target_agent: Copywriter
    handoff_type: condition
    condition: The client asks for changes
  - source_agent: Proofreader
    target_agent: Dispatcher
    handoff_type: condition
    condition: The client accepts the proof
  - source_agent: Dispatcher
    target_agent: User
    handoff_type: after_work
