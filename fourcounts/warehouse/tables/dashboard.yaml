# Four tables at one plain grain, which need no filter. core.yaml explains the format.

groups:
  PLAIN_SCOPE:
    - reference_version: VARCHAR The latest reference version. It is the same in every row.
      split: VARCHAR The most held-out split that is scored on it. It is the same in every row.
      weighting: VARCHAR The headline weighting. It is the same in every row.

tables:
  latest_leaderboard:
    about: Each model's rank and headline figures, on the latest references. Precision, recall and f1 are those of `positive`.
    grain: [model_version]
    columns:
      - model_version
      - revision
      - rank: BIGINT 1 is the best, on the items shared with the leader. NULL where it is not ranked, as when its scorecard is stale.
        is_leader: BOOLEAN Whether this model is the leader.
        differs_from_leader: BOOLEAN Whether the sample settles that it differs from the leader.
        is_complete: BOOLEAN Whether the ranked figure covers at least 95% of the split's items. If not, the model leads none that is complete.
        is_promoted: BOOLEAN Whether `promote` pinned this revision.
        ranked_by: VARCHAR The metric that ranks the models.
        value: DOUBLE The model's own figure for that metric.
      - ci_low
      - ci_high
      - n_items: BIGINT Labelled items in the batches that the model covers.
        n_units: BIGINT Sampling units among those items.
        n_scored: BIGINT Items that the figures rest on, which is n_items without any that are excluded as missing.
      - HEADLINE_FIGURES
      - PLAIN_SCOPE
      - status: VARCHAR current, or stale where its scorecard or the ranking is.
  latest_confusion:
    about: Each model's confusion matrix, on the latest references. An item is in one cell, which with `multi_label` is that of its two whole sets.
    grain: [model_version, reference, predicted]
    columns:
      - model_version
      - reference
      - predicted
      - outcome
      - n_items: BIGINT Items in this cell. A model's cells add up to its n_items, but for rounding where it has trials.
        weight: DOUBLE Their total weight. Rates are shares of this.
        cost: DOUBLE Their total cost, weighted; NULL where no cost applies.
      - PLAIN_SCOPE
      - status
  latest_classes:
    about: Each model's results for each label, on the latest references. Buckets have no rows, so nothing is counted twice.
    grain: [model_version, label]
    columns:
      - model_version
      - label: VARCHAR The label.
        n_items: BIGINT Items that have it in the references, unweighted.
        tp: DOUBLE Items of the label that were given it, weighted.
        fp: DOUBLE Other items that were given it, weighted.
        fn: DOUBLE Items of the label that were not given it, weighted.
        tn: DOUBLE All other items, weighted.
      - LABEL_FIGURES
      - PLAIN_SCOPE
      - status
  latest_trend:
    about: Each model's headline figures each time that they were published, on the latest references and under the rubric in force. A row covers all the items of its time.
    grain: [model_version, publication]
    columns:
      - model_version
      - publication: INTEGER Counts the runs that published a new result, from 1.
        scored_at: TIMESTAMP When it was published, in UTC.
      - revision
      - n_items: BIGINT Labelled items in the batches that the model then covered.
        n_units: BIGINT Sampling units among those items.
      - HEADLINE_FIGURES
      - PLAIN_SCOPE
