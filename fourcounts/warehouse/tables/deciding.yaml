columns:
  baseline_version: VARCHAR The model that it is compared with.
  baseline_revision: INTEGER That model's revision.
  difference: DOUBLE The candidate's figure minus the baseline's, on the items that both have.

groups:
  LEVER:
    - K
    - baseline_version
    - baseline_revision
    - weighting
    - kind: VARCHAR group_weight, cost_ratio or cost.
      parameter: VARCHAR The group as column=value, the two mistakes of a ratio, or the declared cost.
      metric: VARCHAR What the two models are judged by. For a ratio it is cost, in false alarms an item.
      current: DOUBLE The parameter's value in the rubric; NULL for a ratio.

tables:
  comparisons:
    about: Each model against the promoted one, or else the leader, paired on the items that both have.
    grain: [K, weighting, metric, class]
    columns:
      - K
      - revision
      - baseline_version
      - baseline_revision
      - weighting
      - metric
      - class
      - baseline: DOUBLE The baseline's figure on those items.
        candidate: DOUBLE This model's figure on those items.
      - difference
      - ci_low
      - ci_high
      - verdict: VARCHAR better or worse where the interval leaves out 0, else unclear.
        units_to_settle: BIGINT About how many units in all would settle an unclear difference of this size.
        n_items: BIGINT Items behind the difference.
        n_units: BIGINT Sampling units behind it.
        note: VARCHAR Why it is undefined, or what weakens it.
        is_costly_trade: BOOLEAN Whether, under this weighting, strict accuracy rose while cross-bucket misses, confident guesses or cost rose too.
      - status
      - trade_severity: VARCHAR Of a costly trade, high where expected cost rose (without it, cross-bucket misses) or an interval supports one of the rises; else low.
  tipping_points:
    about: The weight or cost at which the winner of a row of `comparisons` changes, under the headline weighting. Columns of more than 12 groups are left to `compare`.
    grain: [K, kind, parameter, value]
    columns:
      - LEVER
      - value: DOUBLE The parameter's value at which the two are level.
        ahead_below: VARCHAR Who is ahead just below that value, baseline or candidate.
        ahead_above: VARCHAR Who is ahead just above it.
      - status
  sensitivity:
    about: How the same comparisons move with each weight or cost, at a few values and at every tipping point.
    grain: [K, kind, parameter, value]
    columns:
      - LEVER
      - value: DOUBLE A value that the parameter could have.
      - difference
      - status
  rankings:
    about: Each model's place under every weighting and headline metric, on the items that it shares with the leader.
    grain: [K, weighting, metric]
    columns:
      - K
      - weighting
      - metric: VARCHAR A headline metric as `scorecard` names it, or the rubric's `rank_by`.
      - class
      - rank: BIGINT 1 is the best; equals share a rank. NULL where it is undefined, or no item is shared.
        value: DOUBLE The model's figure on those items.
        leader: VARCHAR The best model by `ranked_by` under the headline weighting.
        ranked_by: VARCHAR The rubric's `rank_by`; bucketed_accuracy where no model has that defined.
        is_leader: BOOLEAN Whether this model is the leader.
        difference: DOUBLE Its figure minus the leader's.
        ci_low: DOUBLE Lower end of that difference's interval, widened for the number of comparisons.
        ci_high: DOUBLE Upper end of the same.
        differs_from_leader: BOOLEAN Whether that interval leaves out 0.
        n_items: BIGINT Items behind the figure.
      - status
      - is_complete: BOOLEAN Whether the ranked figure covers at least 95% of the split's items. If not, the model leads none that is complete.
  thresholds:
    about: The rule behind each model that is not scored as given, and the work that it makes on validation.
    grain: [model_version, reference_version]
    columns:
      - model_version
      - reference_version
      - rubric_version
      - threshold: DOUBLE An item is flagged when score >= threshold. Infinity flags nothing. With `multi_label`, see `label_thresholds`.
        objective: VARCHAR min_cost, max_f1, max_recall or fixed.
        abstain_below: DOUBLE An answer with less confidence is withdrawn.
        n_items: BIGINT Validation items.
        n_alerts: BIGINT Those flagged.
        n_misses: BIGINT Positives among them that are not flagged.
        expected_cost: DOUBLE The expected cost on validation.
        is_pinned: BOOLEAN Whether the model is promoted, and so keeps the rule that it had then.
  label_thresholds:
    about: With `multi_label`, each label's threshold, for the models that are scored by their `p_<label>` columns.
    grain: [model_version, reference_version, class]
    columns:
      - model_version
      - reference_version
      - rubric_version
      - class: VARCHAR The label.
        threshold: DOUBLE An item is given the label when its score >= threshold. Infinity gives it to none.
        objective: VARCHAR min_cost, max_f1, max_recall or fixed.
  threshold_curve:
    about: The operating points of each tuned threshold on validation, thinned evenly past 20,000. Counts are plain; rates use the headline weighting.
    grain: [K, class, threshold]
    added: [class]
    columns:
      - K
      - threshold: DOUBLE An item is flagged when score >= threshold.
        tp: BIGINT Positives that are flagged.
        fp: BIGINT Other items that are flagged.
        fn: BIGINT Positives that are not flagged.
        tn: BIGINT Other items that are not flagged.
        precision: DOUBLE Share of the alerts that are real.
        recall: DOUBLE Share of the positives that are flagged.
        f1: DOUBLE Their harmonic mean.
        alert_rate: DOUBLE Share of all items that are flagged.
        expected_cost: DOUBLE Mean cost for each item; an abstention with no declared cost counts as 0.
        meets_limits: BOOLEAN Whether it meets the rubric's limits.
        is_chosen: BOOLEAN Whether it is the tuned threshold.
        class: VARCHAR With `multi_label`, the label that the threshold, counts and cost are for; else (all).
  gate_results:
    about: The newest verdict of each gate that was run, rule by rule.
    grain: [model_version, revision, reference_version, scope, line]
    columns:
      - K
      - revision
      - baseline_version
      - baseline_revision
      - scope: VARCHAR The baseline, split, weighting and batches that the gate was run with.
        gated_at: TIMESTAMP When, in UTC.
        gate_verdict: VARCHAR The whole gate's verdict.
        line: INTEGER Numbers the gate's rows. A rule has one for each limit and slice value.
        rule: INTEGER The rule's place under `gates`, from 1; 0 where there are no rules.
      - metric
      - class
      - weighting
      - slice
      - slice_value
      - kind: VARCHAR min, max or worse_by_at_most.
        bound: DOUBLE The rule's number.
        judge_by: VARCHAR interval or estimate.
        value: DOUBLE The figure; for worse_by_at_most, the candidate's minus the baseline's.
      - ci_low
      - ci_high
      - verdict: VARCHAR pass, fail or inconclusive.
        reason: VARCHAR Why it is inconclusive, and what a reader should know of any verdict.
      - status
      - n_items: BIGINT Items, or cases, that the figure was really computed on.
        looks: INTEGER How many sizes of the split's growing sample have been scored. NULL if it never lacked a label.
        more_labels: BIGINT About how many more labels would decide an inconclusive rule, four times in five.
        more_labels_low: BIGINT The low end of that number's range.
        more_labels_high: BIGINT Its high end. Each of the three is NULL where it is more than can be told.
