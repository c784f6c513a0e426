# A pack of two workflows. Both are checked and drawn, and Hire runs, because it is the primary one.
PatternSelection:
  is_multi_workflow: true
  pack_name: Bike hire
  workflows:
    - name: Breakdown
      role: dependent
      pattern_name: Escalation
    - name: Hire
      role: primary
      pattern_name: Pipeline
---
WorkflowStrategy:
  workflow_name: Breakdown
  modules:
    - module_index: 0
      module_name: Roadside advice
      pattern_name: Escalation
      agents_needed: [Adviser]
    - module_index: 1
      module_name: Recovery
      pattern_name: Escalation
      agents_needed: [Mechanic]
---
WorkflowStrategy:
  workflow_name: Hire
  modules:
    - module_index: 0
      module_name: Choice
      pattern_name: Pipeline
      agents_needed: [Adviser]
    - module_index: 1
      module_name: Booking
      pattern_name: Pipeline
      agents_needed: [Booker]
---
AgentRoster:
  - workflow: Breakdown
    agents:
      - agent_name: Adviser
        agent_type: intake
        objective: Talk the rider through a small repair.
        human_interaction: context
      - agent_name: Mechanic
        agent_type: worker
        objective: Arrange to collect the bike.
        human_interaction: context
  - workflow: Hire
    agents:
      - agent_name: Adviser
        agent_type: intake
        objective: Find the right bike and size.
        human_interaction: context
      - agent_name: Booker
        agent_type: worker
        objective: Reserve the bike for the days asked.
        human_interaction: context
---
ToolPlanning:
  workflow: Breakdown
  agent_tools:
    - name: locate_bike
      agent: Adviser
      purpose: Read the position of the bike's tracker.
---
ToolPlanning:
  workflow: Hire
  agent_tools:
    - name: list_free_bikes
      agent: Adviser
      purpose: List the bikes that are free on given days.
---
handoff_rules:
  - source_agent: Adviser
    target_agent: Booker
    condition: The client has chosen a bike
  - source_agent: Booker
    target_agent: Adviser
    condition: That bike is taken
