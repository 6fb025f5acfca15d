columns:
  from_version: VARCHAR The reference version before.
  to_version: VARCHAR The reference version after it, in natural order.

tables:
  reference_changes:
    about: Each labelled item that differs from the reference version before.
    grain: [to_version, item_id]
    columns:
      - from_version
      - to_version
      - item_id
      - change: VARCHAR relabelled, now_unanswerable, now_answerable, added or removed.
        from_label: VARCHAR Its label before; NULL where it was added, or is held back.
        to_label: VARCHAR Its label after; NULL where it was removed, or is held back.
      - split
      - batch
      - status
  reference_impact:
    about: How the labels alone moved each model. Both figures use the items that both versions label, and the newer version's splits, weights and thresholds.
    grain: [model_version, to_version, split, weighting, metric]
    columns:
      - model_version
      - from_version
      - to_version
      - rubric_version
      - split
      - weighting
      - metric: VARCHAR A headline metric, as `scorecard` names it.
      - class
      - from_value: DOUBLE The figure under the older labels.
        to_value: DOUBLE The figure under the newer labels.
        change: DOUBLE to_value minus from_value.
        from_rank: BIGINT Its rank under the older labels, among the models that cover the same batches.
        to_rank: BIGINT The same under the newer labels.
        n_items: BIGINT Items that both versions label.
      - status
  items_to_predict:
    about: The items that a reference version added, for each model that has no prediction for them.
    view: true
    grain: [model_version, reference_version, item_id]
    columns: [model_version, reference_version, item_id, split, batch]
