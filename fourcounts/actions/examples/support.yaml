name: support-requests
description: Routing 100 routine and 20 challenge requests. The data is synthetic.
version: 1

labels: [billing, delivery, account]
slices: [difficulty]

difficulty:
  column: difficulty
  features:
    decisions: {type: number}         # how many interacting decisions the request takes
    needs_context: {type: flag}       # whether it rests on an earlier message
    evidence_complete: {type: flag}
  groups:
    - {name: routine, when: {decisions: {max: 1}, needs_context: no, evidence_complete: yes}}
    - {name: challenge}

weightings:                     # `none`, one vote a request, always exists
  # Gives the two groups the same total weight: a test of capability, not of production.
  challenge_x5: {by: difficulty, weights: {routine: 1, challenge: 5}}

gates:                          # the references hold behavioural tests of negation
  - {metric: failure_rate, capability: negation, test_type: INV, max: 0.2}
