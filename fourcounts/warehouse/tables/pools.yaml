# The tables of pools that are not fully labelled. core.yaml explains the format.

tables:
  pools:
    about: Each split that has or had unlabelled rows, and what has come of its draw.
    grain: [reference_version, split]
    columns:
      - reference_version
      - split
      - n_pool: BIGINT Its rows, labelled or not.
        n_labelled: BIGINT Those with a label.
        has_draw: BOOLEAN Whether a round of a draw is back. Its weights are then in every figure.
        n_used: BIGINT The labels that the figures rest on. With a draw, those that it chose.
        n_strata: BIGINT The draw's strata.
        n_rounds: BIGINT Its rounds that are back.
        n_skipped: BIGINT Their items with no label.
        n_waiting: BIGINT Items of later rounds, which have no part yet.
        n_uncovered: BIGINT Rows that came after the draw, or lie in new batches with no labels. The figures leave them out.
        looks: BIGINT How many sizes of the growing sample have been scored.
        looks_random: BOOLEAN False where the labelled rows are unlike the pool, with no draw to account for it.
  pool_estimates:
    about: What is true of a whole pool that is not fully labelled, by three methods.
    grain: [model_version, reference_version, split, slice, slice_value, metric, class, level, method]
    columns:
      - K
      - slice
      - slice_value
      - metric: VARCHAR share, the true rate of a label or bucket; or the model's figure, named as in `metrics`.
        class: VARCHAR The label or bucket, or (all).
        level: VARCHAR label, bucket or all.
        method: VARCHAR model_only, labels_only or corrected.
        value: DOUBLE The estimate. NULL where there is none, and `note` says why.
        ci_low: DOUBLE Lower end of its 95% interval, which is for the pool's own figure.
        ci_high: DOUBLE Upper end of that interval.
        n_labelled: BIGINT The labels that it rests on.
        n_pool: BIGINT The rows that it speaks for.
        note: VARCHAR Why it has no value or no interval, or what else a reader should know.
      - status
