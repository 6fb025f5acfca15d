# Every table and column of the warehouse, described once. The tables are created from the files
# of this folder, and their comments and docs/dictionary.md come from them.
#
# A table lists its columns in order: a name from `columns`, a name from `groups`, or a mapping of
# names to `TYPE description` where the column is the table's own. `added` lists the columns that objects
# stored by an earlier release lack, which are NULL in their rows.

columns:
  model_version: VARCHAR The model's name.
  reference_version: VARCHAR The answer set that the model was scored against.
  rubric_version: VARCHAR The `version` of the rubric that it was scored under.
  split: VARCHAR dev, validation or test.
  revision: INTEGER Which set of answers under this model's name, from 1.
  weighting: VARCHAR How items were weighted. Only `traffic` estimates production.
  slice: VARCHAR The column that narrows the items, or (all).
  slice_value: VARCHAR That column's value, (blank) for an empty cell, or (all).
  metric: VARCHAR The metric's name.
  class: VARCHAR The label or bucket, the depth of `level_accuracy`, or (all).
  frozen: BOOLEAN Whether the rubric was frozen.
  status: VARCHAR current, or stale where what it was made from has changed, is refused or is not yet scored.
  files: VARCHAR present; pruned where it keeps the rows of some deleted files; deleted where it has no file left.
  item_id: VARCHAR The item's id.
  trial: VARCHAR Which of the model's tries at the item, or (all) where it has no `trial` column.
  batch: VARCHAR The reference file that holds the item.
  unit: VARCHAR The sampling unit; the item's id where the rubric declares none.
  reference: VARCHAR The reference label, or (unanswerable). Several labels are joined by a vertical bar, and none is (none).
  predicted: VARCHAR The predicted label or labels, or (abstained), (invalid) or (missing).
  outcome: VARCHAR correct, within_bucket, cross_bucket, abstained, correct_abstention, confident_guess, invalid or missing.
  raw_prediction: VARCHAR The model's answer as its file has it.
  score: DOUBLE The model's score; higher means `positive`.
  confidence: DOUBLE The model's confidence in its answer, from 0 to 1.
  path: VARCHAR The file, relative to the evaluation folder.
  line: BIGINT The line or row of the file.
  first_seen_at: TIMESTAMP When it was first read, in UTC.
  ci_low: DOUBLE Lower end of the 95% interval.
  ci_high: DOUBLE Upper end of the 95% interval.

groups:
  K: [model_version, reference_version, rubric_version, split]
  CELL: [K, weighting, slice, slice_value]
  SCORECARD:
    - K
    - revision
    - weighting: VARCHAR The headline weighting, which the figures of this row use.
    - frozen
    - earlier_freezes: INTEGER How many rubric versions were frozen before this one.
      test_looks: INTEGER How many revisions of this model were scored on test.
    - status
    - n_items: BIGINT Labelled items in the batches that the model covers.
      n_units: BIGINT Sampling units among those items.
      n_unlabelled: BIGINT Reference rows left out for having no label.
      n_unmatched: BIGINT Predictions with no reference row, in any split.
    - OUTCOME_COUNTS
    - tp: BIGINT Items of `positive` that were predicted as it.
      fp: BIGINT Other items that were predicted as `positive`.
      fn: BIGINT Items of `positive` that were not predicted as it.
      tn: BIGINT Other items that were not predicted as `positive`.
      weighted_tp: DOUBLE tp, weighted.
      weighted_fp: DOUBLE fp, weighted.
      weighted_fn: DOUBLE fn, weighted.
      weighted_tn: DOUBLE tn, weighted.
    - HEADLINE_FIGURES
    - baseline_accuracy: DOUBLE Strict accuracy of the best constant answer, a label or always abstaining. Its `note` in `metrics` says which.
      baseline_cost: DOUBLE Expected cost of the cheapest constant answer, which may be to abstain where that has a cost. Its `note` in `metrics` says which.
      n_trials: BIGINT Tries at these items, for a model with a `trial` column. Its other counts are then rounded shares of items.
      n_repeated: BIGINT Items that it answered more than once.
      n_inconsistent: BIGINT Those whose answers were not all the same.
      self_disagreement_rate: DOUBLE n_inconsistent / n_repeated.
  PREDICTION:
    - model_version
    - revision
    - item_id
    - trial: VARCHAR The try, where the file has several.
    - label: VARCHAR The answer as the file has it.
    - score
    - confidence
    - probabilities: MAP(VARCHAR,DOUBLE) The `p_<label>` columns, by label.
    - path
    - line
  ITEM:
    - K
    - item_id
    - trial
    - reference
    - predicted
    - outcome
    - cost: DOUBLE What this outcome costs, multiplier included; NULL where no cost applies.
    - unit
    - weight: DOUBLE The item's weight under the headline weighting, shared among its trials.
    - raw_prediction
    - score
    - confidence
    - batch
    - missed: VARCHAR[] With `multi_label`, the reference's labels that the answer lacks.
      added: VARCHAR[] With `multi_label`, the answer's labels that the reference lacks.

tables:
  scorecard:
    about: The headline figures and counts. Precision, recall, f1 and the four counts are those of `positive`.
    grain: [K]
    columns:
      - SCORECARD
      - n_scored: BIGINT Items that the figures rest on, which is n_items without any that are excluded as missing.
  metrics:
    about: Every metric, under every weighting and for every slice.
    grain: [CELL, metric, class]
    columns:
      - CELL
      - metric
      - class
      - value: DOUBLE The figure, or NULL where it is undefined.
        std_error: DOUBLE Its linearised error, clustered by sampling unit.
      - ci_low
      - ci_high
      - n_items: BIGINT Items in the metric's denominator.
        n_units: BIGINT Sampling units in the metric's denominator.
        effective_n: DOUBLE How many independent items would give an interval as wide.
        note: VARCHAR Why the figure is undefined, or what weakens it (few_events, unit_sensitive, one_unit). For a baseline, which constant answer it is.
      - frozen
      - status
  confusion:
    about: The confusion matrix. Cells with no items have no row.
    grain: [CELL, reference, predicted]
    columns:
      - CELL
      - reference
      - predicted
      - outcome
      - n_items: BIGINT Items in this cell of the matrix.
        weight: DOUBLE Their total weight.
        cost: DOUBLE Their total cost, weighted; NULL where no cost applies.
  class_counts:
    about: The four counts of each label and declared bucket, weighted.
    grain: [CELL, level, class]
    columns:
      - CELL
      - level: VARCHAR label or bucket.
        class: VARCHAR The label or bucket.
        tp: DOUBLE Items of the class that were predicted as it.
        fp: DOUBLE Other items, unanswerable ones included, that were predicted as it.
        fn: DOUBLE Items of the class that were not predicted as it.
        tn: DOUBLE All other items.
        support: DOUBLE tp + fn.
  history:
    about: Every scorecard row as it was when first published.
    grain: [K, publication]
    columns:
      - publication: INTEGER Counts the runs that published a new result, from 1.
        scored_at: TIMESTAMP When it was published, in UTC.
      - SCORECARD
      - rubric_sha256: VARCHAR The hash of the rubric's meaning.
        references_sha256: VARCHAR The hash of the references file; of several, the hash of their sorted hashes.
        predictions_sha256: VARCHAR The same for the predictions.
  checks:
    about: The newest verdict of each check on each input.
    grain: [input, check_name]
    columns:
      - input: VARCHAR The file, folder or pair that was checked.
        check_name: VARCHAR What the check asserts.
        severity: VARCHAR error blocks the input; warning does not.
        passed: BOOLEAN Whether it passed.
        n_failing: BIGINT How many rows, ids or cases failed.
        examples: VARCHAR[] The first few of them.
        message: VARCHAR What is wrong and what to do; NULL where it passed.
        model_version: VARCHAR The model that the input belongs to, or (all).
        reference_version: VARCHAR The reference version that it belongs to, or (all).
  models:
    about: Every model with accepted predictions.
    grain: [model_version]
    columns:
      - model_version
      - revision: INTEGER Its newest revision.
      - first_seen_at
      - is_promoted: BOOLEAN Whether `promote` pinned one of its revisions.
        tuned_from: VARCHAR For a model named M+tuned, M.
      - files
  revisions:
    about: Each set of answers that a model has had.
    grain: [model_version, revision]
    columns:
      - model_version
      - revision
      - first_seen_at
      - is_promoted: BOOLEAN Whether `promote` pinned it.
        n_files: INTEGER Files that it was read from.
        n_rows: BIGINT Rows in them.
      - NOTE
  reference_versions:
    about: Every reference version with accepted rows.
    grain: [reference_version]
    columns:
      - reference_version: VARCHAR The version's name.
        ordinal: INTEGER Its place in natural order, from 1.
        is_latest: BOOLEAN Whether it is the default, which is the last that has a file.
      - first_seen_at
      - n_batches: INTEGER Files that it was read from.
        n_rows: BIGINT Rows in them.
        n_held_back: BIGINT Test items that are not scored until the rubric is frozen.
      - files
  deleted_files:
    about: The deleted files whose rows are still part of a reference version, a model's newest revision or the annotations.
    grain: [kind, name, path]
    columns:
      - kind: VARCHAR references, predictions or annotations.
        name: VARCHAR The reference version or the model.
      - path
      - n_rows: BIGINT Rows that are kept.
  rubric:
    about: The rubric in force. One row.
    grain: [rubric_version]
    columns:
      - rubric_version: VARCHAR Its `version`.
        name: VARCHAR Its `name`.
        description: VARCHAR Its `description`.
        sha256: VARCHAR The hash of its meaning.
      - frozen
      - positive: VARCHAR The label or bucket whose four counts head the scorecard.
        positive_level: VARCHAR Whether that is a label or a bucket.
        unit_column: VARCHAR The column of the sampling unit.
        slices: VARCHAR[] The slice columns.
        show_columns: VARCHAR[] The reference columns that lists of items show.
        weightings: VARCHAR[] The weightings.
        headline_weighting: VARCHAR traffic where it is declared, else none.
        rank_by: VARCHAR The metric that makes a model the leader.
        missing: VARCHAR Whether a missing prediction counts as wrong, or is excluded.
        multi_label: BOOLEAN Whether an item has any number of the labels.
        ordered: BOOLEAN Whether the labels are grades, from the lowest to the highest.
        bucket_answers: BOOLEAN Whether a reference or a prediction may name a bucket.
  rubric_labels:
    about: The rubric's labels and their buckets.
    grain: [label]
    columns:
      - label: VARCHAR The label.
        ordinal: INTEGER Its place in the rubric, from 1.
        bucket: VARCHAR Its outermost bucket, or NULL where it is a bucket of its own.
        buckets: VARCHAR[] The buckets that hold it, from the outermost inwards.

  outcomes:
    about: Every scored item. The reference file's other columns follow as `ref_<name>`.
    view: true
    grain: [K, item_id, trial]
    columns: [ITEM]
    added: [missed, added]
  failures:
    about: The wrong items, costliest first. The reference file's other columns follow as `ref_<name>`.
    view: true
    grain: [K, item_id, trial]
    columns:
      - rank: BIGINT 1 is the costliest. Equal costs go by kind of mistake, then by id.
      - ITEM
  unit_scores:
    about: Which sampling units carry the errors. Unweighted.
    view: true
    grain: [K, unit]
    columns:
      - K
      - unit
      - n_items: BIGINT The unit's scored items.
      - OUTCOME_COUNTS
      - n_wrong: BIGINT Items that strict accuracy counts as wrong.
        strict_accuracy: DOUBLE Share of its items with exactly the right answer.
        bucketed_accuracy: DOUBLE Share of its items in the right bucket.
        cost: DOUBLE The total cost of its items; NULL where one of them has no cost.
  predictions:
    about: The rows of each model's newest revision as they were read. Other columns follow as `pred_<name>`, and are NULL while the item is held back.
    view: true
    grain: [model_version, path, line]
    columns: [PREDICTION]
  reference_items:
    about: The reference rows as they were read. Other columns follow as `ref_<name>`, and those that the rubric does not name are NULL while the item is held back.
    view: true
    grain: [reference_version, batch, line]
    columns:
      - reference_version
      - batch
      - item_id
      - label: VARCHAR The label as the file has it; NULL while the item is held back.
        unanswerable: BOOLEAN The `unanswerable` flag; NULL while the item is held back.
      - split
      - is_held_back: BOOLEAN Whether it is a test item, and the rubric is not frozen.
      - path
      - line
