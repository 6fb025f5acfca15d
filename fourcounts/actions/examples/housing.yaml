name: housing-filings
description: For-sale or rental supply, from permit filings. The data is synthetic.
version: 1                      # raise it to change a frozen rubric

labels: [single_family, townhome, multifamily]
buckets:                        # a miss inside a bucket changes nothing downstream
  for_sale: [single_family, townhome]
  rental: [multifamily]
positive: rental                # its four counts head the scorecard

abstain: [unknown]              # the prediction that means "no answer"
unanswerable: [cannot_tell]     # the reference label for a filing that doesn't say

unit: developer_id              # one developer's filings are alike, so intervals count developers
slices: [difficulty, county]

weightings:
  # Challenge cases were oversampled three to one. These weights restore the real mix.
  traffic: {column: sampling_weight}
  # A test of capability, not an estimate of production.
  balanced: {by: difficulty, shares: {routine: 0.5, challenge: 0.5}}

costs:
  cross_bucket: 10              # the count of rental supply is wrong
  within_bucket: 0
  confident_guess: 10           # an answer to a filing that has none
  abstained: 1                  # someone has to read the filing
  pairs:
    - {reference: rental, predicted: for_sale, cost: 15}   # rental supply goes unseen
  multiplier: dwellings         # a larger project matters more

gates:                          # a rule passes only when its whole interval meets it
  - {metric: cross_bucket_rate, max: 0.04}
  - {metric: bucket_recall, class: rental, min: 0.9}
  - {metric: cross_bucket_rate, worse_by_at_most: 0.01}
