groups:
  NOTE:
    - note: VARCHAR What `run --note` said had changed.

tables:
  label_edits:
    about: Each reference label that was changed in place. A first label is no edit.
    grain: [edit, item_id]
    columns:
      - edit: INTEGER Counts the readings of a reference version that found edits, from 1.
        edited_at: TIMESTAMP When the edit was read, in UTC.
      - reference_version: VARCHAR The reference version whose file changed.
      - item_id
      - old_label: VARCHAR Its label before, or (unanswerable); NULL while the item is held back.
        new_label: VARCHAR Its label after, (unanswerable) or (blank); NULL while the item is held back.
      - split
      - batch
      - NOTE
  revision_scores:
    about: Every revision of each model, scored on today's labels and rubric, and against the revision before. An earlier revision has a row on test only if it has had its look there.
    grain: [K, revision]
    columns:
      - K
      - revision
      - NOTE
      - first_seen_at
      - weighting: VARCHAR The headline weighting, which the figures of this row use.
        n_scored: BIGINT Items that the figures rest on.
        n_missing: BIGINT Today's items that it has no answer for, in the batches that it covers.
      - HEADLINE_FIGURES
      - metric: VARCHAR The rubric's `rank_by`, which gives the verdict.
        value: DOUBLE That metric's figure.
      - ci_low
      - ci_high
      - previous_revision: INTEGER The revision that it is compared with; NULL for the first.
        n_compared: BIGINT The items of that comparison.
        n_newly_answered: BIGINT Items left out of it, as the revision before did not answer them.
        fixed: BIGINT Items that were wrong, and are now right.
        broke: BIGINT Items that were right, and are now wrong.
        difference: DOUBLE The change in `metric`.
        difference_low: DOUBLE Lower end of its paired 95% interval.
        difference_high: DOUBLE Upper end of its paired 95% interval.
        verdict: VARCHAR better, worse or unclear; NULL where nothing could be compared.
        is_costly_trade: BOOLEAN Whether strict accuracy rose, and so did the mistakes that matter.
        n_edited_since: BIGINT Items of the split whose label was edited after the revision came.
      - status
  revision_outcomes:
    about: As `outcomes`, for each row of `revision_scores`.
    view: true
    grain: [K, revision, item_id, trial]
    columns: [revision, ITEM]
    added: [missed, added]
  revision_predictions:
    about: As `predictions`, for every revision.
    view: true
    grain: [model_version, revision, path, line]
    columns: [PREDICTION]
