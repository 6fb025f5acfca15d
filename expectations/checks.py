"""Every check, by the kind of input that it is about, with what it says when it fails.

A JSON suite in this folder that names a check states it. For the others, `sql/checks/` counts what
fails, and the suite `failure_counts` expects 0.
"""

from dataclasses import dataclass, replace
from typing import Literal

Suite = Literal[
    "rubric", "files", "references", "predictions", "scores", "labels", "habits", "arrivals"
]

MIN_SUPPORT = 10  # items of a label in a split
MIN_EFFECTIVE_SHARE = 0.25  # Kish's effective sample size, as a share of the items
MOST_UNSEEN_SHARE = 0.05  # of a weighting's `shares`, in groups with no labelled item
LEAST_WEIGHT_DRAWN = 2 / 3  # a draw's estimate of its pool's total weight, over that total
FEW_NON_ANSWERS = 0.05  # of a pool's rows, which the drawn items need not show
ALL_ABSENT = 0.95  # of its unlabelled rows, for a model that was run on the labelled ones alone
MAX_MIX_SHIFT = 0.1  # the share of a batch's items that would have to change group
DRIFT_WINDOW = (
    7  # the batches before that a batch is held against, and the batches that are checked
)
MAX_SLICE_VALUES = 50_000
MAX_CLASS_CELLS = 5_000_000  # a slice's values, times classes, times weightings
MOST_IDS_COMPARED = 200_000  # rows of a reference version that is searched for twin ids
MOST_ODD_VALUES = 100  # in a suite's table. One more row stands for all the rest.
FEWEST_EDITS, MOSTLY = 4, 2 / 3  # that move towards one model's answers, and their share
MANY_REVISIONS, FEW_DEV_ITEMS = 8, 500
ROUNDING = 0.001  # how far a probability may stray outside 0 to 1


@dataclass(frozen=True)
class Check:
    name: str
    asserts: str
    problem: str  # `{n} row[s]` becomes "1 row" or "3 rows"; the examples follow it
    advice: str
    blocking: bool = True


_TWO_WAYS = "For one such as 1,500 or 1.500, set `decimal` in sources.yaml."
_IDS_PRESENT = Check(
    "ids_are_present",
    "Every row has an item id.",
    "{n} row[s] with no item_id",
    "Give each row an id, or delete the row.",
)
_IDS_AGREE = Check(
    "ids_never_conflict",
    "Rows that share an id say the same.",
    "{n} id[s] on rows that disagree",
    "Keep one row for each item. Repeated tries of a model need a `trial` column.",
)
_NO_DUPLICATES = Check(
    "no_duplicate_rows",
    "No row repeats another.",
    "{n} repeated row[s]",
    "Each item is counted once.",
    blocking=False,
)
_SINGLE_LABELS = Check(
    "labels_are_single",
    "Without `multi_label`, cells hold one label (for predictions, in nine rows of ten).",
    "{n} multi-label cell[s]",
    "If an item can have several labels, set `multi_label` in rubric.yaml. If a model's lists are "
    "its answers with the best first, call that column `ranked_labels`.",
)
_NO_BUCKETS = Check(
    "labels_are_not_buckets",
    "Without `bucket_answers`, no cell names a bucket.",
    "{n} cell[s] naming a bucket, which is no label",
    "To let either side name a bucket, set `bucket_answers: true` in rubric.yaml.",
    blocking=False,
)
_IDS_ALIKE = Check(
    "ids_are_spelled_alike",
    "No two ids differ only by letter case or leading zeros.",
    "{n} id[s] differing from another only by case or leading zeros",
    "They are taken as different items. If they are one, spell them the same.",
    blocking=False,
)

# Only where no rubric was given, so it belongs to no suite.
INFERRED_LABELS = Check(
    "inferred_labels_are_labels",
    "No label that was inferred from the references is a usual way to write no label.",
    "{n} label[s] that may mean no label, scored as a class",
    "Give a rubric that lists each under `ignore`, to leave its items out, or under `labels`.",
    blocking=False,
)
INFERRED_SETS = Check(
    "inferred_labels_are_single",
    "References from which the labels were inferred hold one label an item.",
    "{n} cell[s] read as a list, so that every item has a set of labels",
    "Give a rubric with `multi_label` to say so, or one that lists each such text under `labels`.",
    blocking=False,
)

SUITES: dict[Suite, tuple[Check, ...]] = {
    "rubric": (
        Check(
            "rubric_matches_lock",
            "A frozen rubric has not changed under its version.",
            "this version is frozen, and has {n} change[s]",
            "Undo that, or raise `version` and run `fourcounts freeze` again.",
        ),
        Check(
            "draws_are_recorded",
            "samples/draws.json holds every draw that labels rest on.",
            "samples/draws.json has lost {n} draw[s], whole or in part",
            "The store's copy is used. Restore the file, or no other machine can weigh the labels.",
            blocking=False,
        ),
    ),
    "files": (
        Check("file_is_readable", "The file parses whole, and has rows.", "", ""),
        Check(
            "required_columns_exist",
            "The file has an id column, and a column of answers.",
            "{n} required column[s] not found",
            "Rename the file's column, or name it under `columns` in sources.yaml.",
        ),
        Check(
            "annotations_are_sound",
            "Each annotation names its item and annotator, and no annotator says two things.",
            "{n} judgment[s] with no item, no annotator, or rows that disagree",
            "Keep one row for each item and annotator.",
        ),
        Check(
            "annotations_pass_review",
            "A file of annotations holds none that a Label Studio reviewer rejected.",
            "{n} annotation[s] rejected in review",
            "They are left out, so the annotators seem to agree more than they did.",
            blocking=False,
        ),
        Check(
            "no_closing_totals",
            "A sheet has no total or subtotal: a row of figures beside a word such as Total.",
            "{n} row[s] of totals or subtotals",
            "Such a row is left out. If it is an item, change that word, or add a cell of text.",
            blocking=False,
        ),
    ),
    "references": (
        Check(
            "rubric_columns_exist",
            "The columns that the rubric names exist.",
            "{n} column[s] named in the rubric but not found",
            "Add the column, or correct its name in rubric.yaml.",
        ),
        _IDS_PRESENT,
        _IDS_AGREE,
        Check(
            "labels_are_in_rubric",
            "Every reference label is one of the rubric's.",
            "{n} item[s] whose label is not in the rubric",
            "Correct the label, or add it to `labels` or `unanswerable` in rubric.yaml.",
        ),
        _SINGLE_LABELS,
        replace(_NO_BUCKETS, blocking=True),
        Check(
            "slices_are_bounded",
            f"No slice has over {MAX_SLICE_VALUES:,} values, or fewer with many classes.",
            "{n} slice[s] with too many values",
            "Take it out of `slices`. If it names the sampling unit, it belongs in `unit`.",
        ),
        Check(
            "flags_are_known",
            "Every `unanswerable` cell says yes or no.",
            "{n} item[s] whose `unanswerable` cell is neither yes nor no",
            "Use yes, true, x or 1; and no, false, 0 or an empty cell.",
        ),
        Check(
            "splits_are_known",
            "Every labelled item is in dev, validation or test.",
            "{n} item[s] with no known split",
            "Use dev, validation or test.",
        ),
        Check(
            "weights_are_valid",
            "Weights are finite, not negative, and not all zero.",
            "{n} unusable weight[s]",
            "A weight is 0, or a number from 1e-15 to 1e15, and each split needs one above 0. "
            + _TWO_WAYS,
        ),
        Check(
            "groups_have_weights",
            "Every group of a `by` weighting has a declared weight.",
            "{n} item[s] in a group with no declared weight",
            "Add the group to the weighting in rubric.yaml, or correct the cell.",
        ),
        Check(
            "multipliers_are_valid",
            "Cost multipliers are finite and not negative.",
            "{n} unusable cost multiplier[s]",
            "A multiplier is 0, or a number from 1e-15 to 1e15. " + _TWO_WAYS,
        ),
        Check(
            "units_are_present",
            "Every labelled item has a sampling unit.",
            "{n} item[s] with no sampling unit",
            "Fill in the unit. An item that stands alone can use its own id.",
        ),
        Check(
            "no_unit_leaks_into_test",
            "No unit lies both in test and in another split.",
            "{n} unit[s] both in test and in another split",
            "Move all of a unit's items into one split.",
        ),
        Check(
            "test_cases_are_sound",
            "Every row with a `test_type` belongs to a behavioural test that can be judged.",
            "{n} row[s] of a behavioural test that cannot be judged",
            "An MFT needs a label. An INV or DIR variant gives its original's item_id as its "
            "case_id, and shares its split. If `test_type` means something else, rename it.",
        ),
        Check(
            "sealed_rows_are_unchanged",
            "Test rows are as they were when they were sealed.",
            "{n} change[s] to sealed test rows",
            "Put this file (or its entry in sources.yaml, or its draw and labellers' sheets) back "
            "as it was, and save your edits as a new reference version.",
        ),
        _NO_DUPLICATES,
        _IDS_ALIKE,
        Check(
            "items_are_labelled",
            "Every reference row has a label or a flag.",
            "{n} item[s] with no label",
            "They are counted in n_unlabelled. `fourcounts estimate` speaks for them too.",
            blocking=False,
        ),
        Check(
            "sheets_match_the_references",
            "Each row of a labeller's sheet is an item of the references, with one known label.",
            "{n} row[s] of a labeller's sheet that cannot be taken in",
            "Correct the sheet. Its ids must stay as they were written.",
        ),
        Check(
            "draws_fit_their_pools",
            "The rows that a draw was made from are still there, with the same sampling unit.",
            "{n} draw[s] whose pool has changed",
            "Put it back as it was. New rows go at the end of a file, or in a new batch.",
        ),
        Check(
            "earlier_draws_still_fit",
            "A version that takes over the labels of a draw has that draw's pool too.",
            "{n} draw[s] that cannot be used here",
            "Its labels are scored as a plain sample, which they are not, so no gate passes. Copy "
            "the whole pool into a version that sorts after that one, or draw anew.",
            blocking=False,
        ),
        Check(
            "drawn_labels_are_kept",
            "A version that has some labels of an earlier version's draw has most of them.",
            "most labels of an earlier version's draw are missing",
            "A labeller's sheet belongs to its own version. Make this one a folder with the pool's "
            "file and a copy of each sheet, and correct the labels in those copies.",
        ),
        Check(
            "draws_cover_their_pools",
            "No row came after the draw, or lies in a new batch that labelling has not reached.",
            "the figures leave out rows that came after the sample",
            "Label some of them too. `fourcounts sample` continues a draw.",
            blocking=False,
        ),
        Check(
            "drawn_items_are_labelled",
            "Every item of a round that came back has a label.",
            "drawn items were skipped",
            "The intervals allow for any label that they could have. Label them to narrow those.",
            blocking=False,
        ),
        Check(
            "labels_are_decided",
            "With `multi_label`, every labelled item says yes or no to each label.",
            "{n} decision[s] left out, for an empty cell in a label's column or by `undecided`",
            "If an empty cell means no, set `multi_label: {blank: none}` in rubric.yaml.",
            blocking=False,
        ),
        Check(
            "references_pass_review",
            "The references' export holds no annotation that a Label Studio reviewer rejected.",
            "{n} annotation[s] rejected in review",
            "They are left out. An item with no other annotation has no label.",
            blocking=False,
        ),
        Check(
            "slice_columns_exist",
            "This version has every slice column that another has.",
            "{n} slice column[s] not found",
            "Its items fall in the group (blank).",
            blocking=False,
        ),
        Check(
            "slices_are_spelled_alike",
            "No two values of a slice differ only by letter case or Unicode form.",
            "{n} slice value[s] differing from another only by case or Unicode form",
            "They are taken as different groups. If they are one, spell them the same.",
            blocking=False,
        ),
        Check(
            "classes_have_support",
            f"Every label has at least {MIN_SUPPORT} items in each scored split.",
            f"{{n}} case[s] of a label with fewer than {MIN_SUPPORT} items",
            "One changed judgment moves such a label's figures a long way.",
            blocking=False,
        ),
        Check(
            "weights_are_even",
            "No few items carry most of the weight.",
            "{n} case[s] of weights so uneven that a few items dominate",
            "Expect wide intervals, or label more of the heavy items.",
            blocking=False,
        ),
        Check(
            "labels_reach_the_weight",
            "No weighting has much of its weight where no item is labelled.",
            "{n} case[s] of weight that the labels do not reach",
            "The figures under that weighting leave it out, and no gate passes on them. Label some "
            "of those items, or change the weighting.",
            blocking=False,
        ),
        Check(
            "batch_mix_is_stable",
            f"The last {DRIFT_WINDOW} batches have the mix of labels and slices of those before.",
            "{n} shift[s] in the mix between batches",
            "Scores can move with the mix while no model changes. Compare within a slice.",
            blocking=False,
        ),
        Check(
            "test_split_is_stable",
            "No item moved into or out of test since the version before.",
            "{n} item[s] moved into or out of test",
            "An item that was worked on is no longer a fair test.",
            blocking=False,
        ),
        Check(
            "weights_are_stable",
            "No item's weight changed since the version before.",
            "{n} item[s] with a changed weight, group or multiplier",
            "Figures on the two versions differ by more than the labels.",
            blocking=False,
        ),
    ),
    "predictions": (
        _IDS_PRESENT,
        _IDS_AGREE,
        Check(
            "answers_can_be_derived",
            "There is a label, a probability for every label, or a score and a threshold.",
            "{n} file[s] with no way to an answer",
            "Add a `label` column, a `p_<label>` column for every label, or `score` and a "
            "`threshold` in the rubric (or `fourcounts score --threshold`).",
        ),
        Check(
            "confidences_are_in_range",
            "Confidences and probabilities lie in 0 to 1.",
            "{n} row[s] whose confidence or probability is not a number from 0 to 1",
            "Correct it, or leave the cell empty. A value on another scale belongs in `score`.",
        ),
        Check(
            "probabilities_are_complete",
            "With several labels an item, a row has every label's probability, or none.",
            "{n} row[s] with a probability for only some labels. First empty",
            "No threshold gives a label whose cell is empty, and its ROC AUC leaves the row out. "
            "Fill the cell, with 0 if the model rules the label out.",
            blocking=False,
        ),
        Check(
            "scores_are_finite",
            "Scores are finite numbers.",
            "{n} row[s] whose score is not a finite number",
            "Correct it, or leave the cell empty. " + _TWO_WAYS,
        ),
        Check(
            "model_matches_references",
            "The model has a prediction for some reference item.",
            "none of its {n} id[s] is in any reference version",
            "Use the same item ids in both files.",
        ),
        Check(
            "label_is_not_the_reference",
            "A `label` that is right on every item has no other column of answers beside it, or "
            "is named in sources.yaml.",
            "`label` equals the references throughout, and may be a copy of them",
            "Say which column has the model's answers, under `columns` in sources.yaml: "
            "{label: THAT_COLUMN}, or {label: label} for a perfect model, or {reference: label} "
            "to answer from scores. Without a sources.yaml, drop the column that is not the "
            "model's, and call its answers `label`.",
        ),
        _SINGLE_LABELS,
        _NO_DUPLICATES,
        Check(
            "confidence_is_in_the_answer",
            "With two labels, `confidence` is not under 0.5 for just one of the answers.",
            "`confidence` looks like the probability of one label",
            "It is read as the confidence in the answer given, so ROC AUC and calibration may be "
            "wrong. If it is the probability of the positive label, name it `score`: in the "
            "file, or under `columns` in sources.yaml.",
            blocking=False,
        ),
        Check(
            "score_is_not_a_confidence",
            "With two labels, `score` is not from 0.5 to 1 whichever the answer.",
            "`score` looks like the confidence in the answer given, since it is high with both",
            "It is read as higher for the positive label, so ROC AUC and thresholds may be wrong. "
            "If it is a confidence, name it `confidence`: in the file, or under `columns` in "
            "sources.yaml.",
            blocking=False,
        ),
        Check(
            "answers_name_one_label",
            "No answer is a list of labels.",
            "{n} multi-label answer[s]",
            "They count as invalid.",
            blocking=False,
        ),
        _NO_BUCKETS,
        Check(
            "lists_hold_labels",
            "Every entry of a list, in a set or a ranking, is one of the rubric's labels.",
            "{n} list[s] with an unknown label",
            "Such a set is invalid as a whole, and in a ranking the entry keeps its place. Add the "
            "label to rubric.yaml, or its spelling to `aliases` in sources.yaml.",
            blocking=False,
        ),
        Check(
            "answers_are_spelled_as_labels",
            "No invalid answer is nearly a label.",
            "{n} answer[s] close to a label, and so invalid. These `aliases` would match them",
            "Add those that are right to sources.yaml.",
            blocking=False,
        ),
    ),
    "scores": (
        Check(
            "outcomes_add_up",
            "Every labelled item has exactly one outcome.",
            "{n} split[s] whose outcomes do not add up to the items",
            "This is a fault in fourcounts, so nothing was published for it. Please report it.",
        ),
        Check(
            "validation_items_exist",
            "A rule that is tuned has validation items to be tuned on.",
            "{n} rule[s] with nothing to tune on",
            "Give some items the split `validation`, or set the rule to a fixed number.",
        ),
        Check(
            "threshold_meets_limits",
            "Some threshold meets the rubric's limits on validation.",
            "no threshold meets the limits",
            "Relax the limits under `threshold` in the rubric.",
        ),
        Check(
            "threshold_separates",
            "A tuned rule neither takes every item nor none.",
            "{n} tuned rule[s] with one answer for every item",
            "The scores add nothing under these costs. Check the costs, and the score's direction.",
            blocking=False,
        ),
        Check(
            "predictions_match_items",
            "Every prediction has a reference item.",
            "{n} prediction[s] with no reference item",
            "They are left out, and counted in n_unmatched.",
            blocking=False,
        ),
        _IDS_ALIKE,
        Check(
            "batches_are_covered",
            "The model has rows in every batch.",
            "{n} batch[es] with no predictions at all",
            "They are left out for this model.",
            blocking=False,
        ),
        Check(
            "no_missing_predictions",
            "Every scored item has a prediction.",
            "{n} item[s] with no prediction",
            "Predict them, or see `missing` in the rubric for how they count.",
            blocking=False,
        ),
        Check(
            "no_invalid_predictions",
            "Every prediction is a label or an abstention.",
            "{n} prediction[s] with text that is no label",
            "They count as wrong. In sources.yaml, `aliases` maps other spellings, and `extract` "
            "takes the label from a longer reply.",
            blocking=False,
        ),
        Check(
            "drawn_items_are_answered_like_the_rest",
            "A model fails no more often on a pool than its drawn items allow for.",
            "{n} rate[s] of failure that the drawn items do not show",
            "Its figures and estimates flatter it. Predict every row in the same way.",
            blocking=False,
        ),
        Check(
            "answers_have_confidences",
            "Where the rubric sets `abstain_below`, every answer has a confidence.",
            "{n} answer[s] with no confidence",
            "`abstain_below` cannot apply to them, so they stand as given.",
            blocking=False,
        ),
        Check(
            "beats_constant_baseline",
            "Strict accuracy is above that of the best constant answer.",
            "{n} split[s] with accuracy no better than one constant answer's",
            "Judge this model by its four counts and its costs, not by accuracy.",
            blocking=False,
        ),
        Check(
            "costs_no_more_than_baseline",
            "The expected cost is at most that of the cheapest constant answer.",
            "{n} split[s] with a higher expected cost than one constant answer's",
            "By the rubric's costs, this model is worse than no model.",
            blocking=False,
        ),
    ),
    "labels": (
        Check(
            "labels_look_random",
            "Where no draw chose them, the labelled rows are like the pool as a whole.",
            "the labelled rows are unlike a random sample of the pool in {n} way[s]",
            "The figures are of those rows, and no estimate for the rest. Let `fourcounts sample` "
            "choose the items, or give `traffic` a column of their sampling weights.",
            blocking=False,
        ),
    ),
    "habits": (
        Check(
            "ids_keep_their_rows",
            "No rows were deleted, inserted or sorted under ids that are only their places.",
            "rows have moved under their ids, which spoils {n} earlier revision[s]",
            "Those answers now lie beside other rows, so comparisons with them mean nothing. "
            "`fourcounts forget` them, and give the sheet a column of ids that stay.",
            blocking=False,
        ),
        Check(
            "edits_favour_no_model",
            f"Of the labels edited in place, fewer than {FEWEST_EDITS}, or under two thirds, moved "
            "towards one model's answers.",
            "label edits mostly move towards the answers of {n} model[s]",
            "Correcting labels only where a model disagrees flatters it. Check as many items "
            "where it agrees, without looking at its answers.",
            blocking=False,
        ),
        Check(
            "dev_items_are_not_overused",
            f"No model has had {MANY_REVISIONS} revisions on the same {FEW_DEV_ITEMS} dev items or "
            "fewer.",
            "{n} model[s] revised many times on the same few dev items",
            "Its dev figures now fit those items, and overstate it. Judge it on fresh items, or "
            "on a test split.",
            blocking=False,
        ),
    ),
    "arrivals": (
        Check(
            "predictions_keep_arriving",
            "Predictions arrive as often as they used to, and for the newest batch.",
            "they seem to have stopped",
            "Check the job that writes them.",
            blocking=False,
        ),
    ),
}
