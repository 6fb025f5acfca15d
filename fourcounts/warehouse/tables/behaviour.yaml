# The tables of behavioural tests. core.yaml explains the format.

columns:
  capability: VARCHAR What the case tests, such as negation.
  test_type: VARCHAR MFT (a known answer), INV (the answer must not change) or DIR (it must not move the wrong way).

tables:
  capability_results:
    about: The failure rate of behavioural tests, by case, for each capability and test type.
    grain: [K, capability, test_type]
    columns:
      - K
      - revision
      - capability
      - test_type
      - failure_rate: DOUBLE Share of the cases that fail; with trials, each case is the share of its trials that fail.
      - ci_low
      - ci_high
      - n_cases: BIGINT Cases behind the rate.
        n_failed: BIGINT Those that failed, in any trial.
        n_unanswered: BIGINT Those that failed with a missing or invalid prediction.
        n_cannot_fail: BIGINT DIR cases left out, because the original leaves no room to move the wrong way.
        n_not_run: BIGINT Cases left out, because the model has no rows in their batches.
        n_units: BIGINT Sampling units behind the rate.
        examples: VARCHAR[] The ids of the first five failing cases.
        note: VARCHAR Why the rate is undefined, or what weakens it.
      - status
  capability_failures:
    about: Every MFT item and every variant that failed.
    grain: [K, item_id, trial]
    columns:
      - K
      - revision
      - capability
      - test_type
      - case_id: VARCHAR The case; for INV and DIR, the item id of its original.
      - item_id
      - trial
      - failure: VARCHAR wrong_label, changed or wrong_direction; or missing or invalid, of this item or its original.
        expected_label: VARCHAR An MFT's reference label, or the label that a DIR watches.
      - predicted
      - original_predicted: VARCHAR The prediction for the original.
        probability: DOUBLE This item's probability of the watched label; for INV, of the original's answer.
        original_probability: DOUBLE The original's probability of the same label.
      - status
