name: support-requests
description: Routing 100 routine and 20 challenge requests. The data is synthetic.
version: 1

labels: [billing, delivery, account]
slices: [difficulty]

weightings:                     # `none`, one vote a request, always exists
  # Gives the two groups the same total weight: a test of capability, not of production.
  challenge_x5: {by: difficulty, weights: {routine: 1, challenge: 5}}
