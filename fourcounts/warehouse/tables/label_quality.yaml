columns:
  field: VARCHAR `label`, or a feature of the rubric's `difficulty`.

tables:
  difficulty_validation:
    about: Whether the models, taken together, score lower on the harder of two groups.
    grain: [reference_version, grouped_by, easier_group, harder_group]
    columns:
      - reference_version
      - rubric_version
      - grouped_by: VARCHAR The column that holds the groups.
        easier_group: VARCHAR The group declared easier or, with no declared order, the one that scored higher.
        harder_group: VARCHAR The other group.
        is_declared: BOOLEAN Whether the rubric's `difficulty` set this order beforehand.
        verdict: VARCHAR confirmed or reversed where the interval leaves out 0, else unclear.
        summary: VARCHAR The verdict as a sentence.
        easier_accuracy: DOUBLE Unweighted strict accuracy on the easier group, over all the models.
        harder_accuracy: DOUBLE The same on the harder group.
        difference: DOUBLE The harder group's accuracy minus the easier one's.
        std_error: DOUBLE Its cluster-robust standard error.
        ci_low: DOUBLE Lower end of its 95% interval, widened for `n_comparisons`.
        ci_high: DOUBLE Upper end of the same.
        n_comparisons: BIGINT The pairs of groups in this column; 1 where the order was declared.
        n_models: BIGINT Models scored on both groups.
        n_models_lower: BIGINT Those of them that score lower on the harder group.
        n_items: BIGINT Items in the two groups.
        n_units: BIGINT Sampling units in the two groups.
      - status
  agreement:
    about: How far the annotators agree on the label and on each feature.
    grain: [reference_version, field]
    columns:
      - reference_version
      - rubric_version
      - field
      - level: VARCHAR nominal, ordinal or interval.
        alpha: DOUBLE Krippendorff's alpha; 1 is full agreement, and 0 that of chance.
        std_error: DOUBLE Its jackknife standard error, by sampling unit.
        alpha_low: DOUBLE Lower end of its 95% interval.
        alpha_high: DOUBLE Upper end of the same.
        percent_agreement: DOUBLE The share of an item's pairs of judgments that are equal, from 0 to 1, averaged over items.
        percent_agreement_low: DOUBLE Lower end of its 95% interval.
        percent_agreement_high: DOUBLE Upper end of the same.
        n_items: BIGINT Items with at least two readable judgments.
        n_units: BIGINT Their sampling units.
        n_annotators: BIGINT Annotators who judged this field.
        n_judgments: BIGINT Readable judgments, lone ones included.
        n_unreadable: BIGINT Judgments left out because they are no value of this field, or conflict with the same annotator's.
        note: VARCHAR Why a figure is undefined.
      - status
  contested_items:
    about: The items on which annotators differ.
    grain: [reference_version, field, item_id]
    columns:
      - reference_version
      - rubric_version
      - field
      - item_id
      - split
      - unit
      - reference
      - judgments: VARCHAR Each value with those who gave it, the commonest first.
        majority: VARCHAR The value given by more than half, if any.
        percent_agreement: DOUBLE The share of the item's pairs of judgments that are equal, from 0 to 1.
        n_judgments: BIGINT Readable judgments of this item.
      - status
  suspect_labels:
    about: The reference labels that the models or the annotators put in doubt, ranked for review.
    added: [n_by_chance, beats_chance, note]
    grain: [reference_version, item_id]
    columns:
      - reference_version
      - rubric_version
      - rank: BIGINT 1 is the most doubtful.
      - item_id
      - split
      - batch
      - unit
      - reference
      - likely_label: VARCHAR The rival where it leads the reference in the vote, else the reference.
        rival_label: VARCHAR The label other than the reference that has the most votes.
        suspicion: DOUBLE 1 where every vote is for the rival, 0.5 at a tie with the reference. Not a probability.
        reason: VARCHAR Each reason for doubt, with semicolons between.
        n_models: BIGINT Models whose answers to the item were counted.
        share_wrong: DOUBLE The share of them that differ from the reference.
        discrimination: DOUBLE The correlation, across those models, of balanced accuracy with matching this reference.
        n_annotators: BIGINT Annotators who gave the item a label.
        n_by_chance: DOUBLE How many of the version's labels these models would doubt if all were right and each model erred independently. NULL where only annotators doubt the item.
        beats_chance: BOOLEAN Whether the models' list is clearly at least twice as long as chance would make it. For strong models, a top part of it will do.
        note: VARCHAR That comparison in words.
      - status
