tables:
  irt_fit:
    about: The item response scale of a reference version, who it was fitted to, and how far to trust it.
    grain: [reference_version]
    columns:
      - reference_version
      - rubric_version
      - kind: VARCHAR 2pl, 1pl, or none where the data is too thin.
        fitted_at: TIMESTAMP When the scale was fitted, in UTC.
        population: VARCHAR[] The respondents that it was fitted to, as model@revision, less any since forgotten.
        n_models: BIGINT How many they were.
        n_items: BIGINT Items that they answered.
        n_constant: BIGINT Items that all of them got right, or all got wrong.
        n_misfitting: BIGINT Items with a fit_p_value under 0.01.
        lowest_ability: DOUBLE The population's lowest ability.
        highest_ability: DOUBLE Its highest.
        log_likelihood: DOUBLE The marginal log-likelihood, without the constant items.
        converged: BOOLEAN Whether the fit reached a maximum.
        held_out_log_loss: DOUBLE Mean log loss on a hidden fifth of the responses.
        baseline_log_loss: DOUBLE The same for the better of each item's rate and each model's rate.
        beats_baseline: BOOLEAN Whether the scale's loss is lower by two standard errors and by 0.5%.
        second_dimension: DOUBLE The residuals' first eigenvalue, over the largest in 19 simulations of the scale.
        is_one_dimension: BOOLEAN Whether that is at most 1.1.
        note: VARCHAR Why it fell back or declined, and what weakens it.
        basis: VARCHAR A fingerprint of the request, rubric and references. The scale stays fixed while this does.
      - status
  irt_items:
    about: Each item's curve for the population in `irt_fit`. Difficulty is never used as a weight.
    grain: [reference_version, item_id]
    columns:
      - reference_version
      - rubric_version
      - split
      - item_id
      - n_models: BIGINT Models of the population that answered it.
        share_right: DOUBLE The share of them that were strictly right.
        is_constant: BOOLEAN Whether that is 0 or 1, which leaves it no curve.
        difficulty: DOUBLE The ability with an even chance. It says little where discrimination is near or below 0.
        difficulty_se: DOUBLE Its standard error.
        discrimination: DOUBLE Log odds gained for each unit of ability. Below 0, abler models do worse.
        discrimination_se: DOUBLE Its standard error.
        fit_p_value: DOUBLE Small where the curve misdescribes the item. NULL with too few models to tell.
      - status
  irt_models:
    about: Each model's place on the fixed scale.
    grain: [model_version, reference_version]
    columns:
      - model_version
      - reference_version
      - rubric_version
      - revision
      - ability: DOUBLE The posterior mean. The population has mean 0 and standard deviation 1.
        ability_se: DOUBLE The posterior standard deviation, with the items' curves taken as known.
        n_items: BIGINT Items with a curve that it answered.
        in_population: BOOLEAN Whether the scale was fitted to this revision.
        surprise: DOUBLE The log loss of its answers, over what the scale expects at that ability.
        fits_scale: BOOLEAN False where that is above 1.15 and three standard errors above 1.
        note: VARCHAR What weakens its place.
      - status
  compact_items:
    about: The few items that stand for a split.
    grain: [reference_version, item_id]
    columns:
      - reference_version
      - rubric_version
      - split
      - item_id
      - weight: DOUBLE The item's part in the anchor estimate. They sum to 1.
      - status
  compact_scale:
    about: The curves from which p-IRT predicts the items that a model was not run on.
    grain: [reference_version, item_id]
    columns:
      - reference_version
      - rubric_version
      - item_id
      - share: DOUBLE The item's part in the full score, under the headline weighting.
        slope: DOUBLE Log odds gained for each unit of ability. NULL for a constant item.
        intercept: DOUBLE The log odds of a right answer at ability 0.
        chosen_at: TIMESTAMP When the compact set was chosen, in UTC.
      - status
  compact_validation:
    about: The error of compact sets on models that took no part in choosing them.
    grain: [reference_version, held_out, method]
    columns:
      - reference_version
      - rubric_version
      - split
      - held_out: VARCHAR models, or whole families of them.
        method: VARCHAR anchor, p_irt or gp_irt.
        n_items: BIGINT The size of the set.
        n_models: BIGINT Models, each held out once.
        mean_error: DOUBLE The mean absolute error in strict accuracy.
        worst_error: DOUBLE The largest.
        random_error: DOUBLE The mean absolute error of 200 random sets of that size.
        error_ratio: DOUBLE mean_error over random_error. Below 1, choosing helps.
        margin: DOUBLE The root mean square error, times the 97.5% point of Student's t.
        note: VARCHAR Why there is no figure, or that random items do as well.
      - status
  compact_estimates:
    about: Estimates, not scores, for the models that were run on a compact set alone.
    grain: [model_version, reference_version, method]
    columns:
      - K
      - revision
      - method: VARCHAR anchor, p_irt or gp_irt.
        estimate: DOUBLE The strict accuracy to expect on the whole split, under the headline weighting.
        ci_low: DOUBLE The estimate less the method's widest margin in `compact_validation`.
        ci_high: DOUBLE The estimate plus that margin.
        n_items: BIGINT Items of the set that it answered.
        note: VARCHAR What it rests on and what weakens it, or why there is none.
      - status
