name: rare-defects
description: Finding the 100 defects among 10,000 tasks. The data is synthetic.
version: 1

labels: [healthy, defect]
positive: defect                # its four counts head the scorecard

weightings:
  traffic: {}                   # the sample is representative as it stands

costs:
  cross_bucket: 1               # a false alarm: one needless review
  pairs:
    - {reference: defect, predicted: healthy, cost: 10}    # a missed defect
