# The tables that judge scores and confidences. core.yaml explains the format.

tables:
  calibration:
    about: Stated probabilities against observed rates, in ten bins. A bin with no items has no row.
    grain: [K, weighting, bin]
    columns:
      - K
      - weighting
      - basis: VARCHAR score, judged against `positive`; or confidence, judged against a right answer.
        bin: INTEGER The bin's number, from 1 to 10.
        bin_low: DOUBLE Its lower edge, which only the first bin holds.
        bin_high: DOUBLE Its upper edge, which it holds.
        n_items: BIGINT Items in the bin.
        n_units: BIGINT Sampling units among them.
        weight: DOUBLE Their total weight.
        mean_stated: DOUBLE Their mean score or confidence.
        observed_rate: DOUBLE Share of them that are positive, or were answered rightly.
      - ci_low
      - ci_high
  risk_coverage:
    about: What answering only at or above a confidence would give. At most 100 points a curve.
    grain: [K, weighting, threshold]
    columns:
      - K
      - weighting
      - basis: VARCHAR confidence; or score, where the model has none and its score stands in.
        threshold: DOUBLE An answer with less confidence is withdrawn.
        n_answered: BIGINT Items that keep their label.
        coverage: DOUBLE Their share of all items.
        risk: DOUBLE Share of them that are strictly wrong.
        expected_cost: DOUBLE Mean cost over all items; NULL with no costs, or where an abstention has none.
