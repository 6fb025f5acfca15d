-- The formulas that the figures and their intervals share. docs/metrics.md explains them.

CREATE TEMP MACRO z() AS 1.959963984540054::DOUBLE;

-- Student's 0.975 quantile, which DuckDB lacks: a polynomial in 1 / degrees, good to 2e-5.
CREATE TEMP MACRO t_polynomial(x) AS
z() * exp(x * (1.210795 + x * (0.699699 + x * (0.202359 + x * (-0.38386 + x * (0.15926 - x * 0.019077))))));
CREATE TEMP MACRO t(degrees) AS t_polynomial(1 / greatest(degrees, 1));

-- Wilson's lower limit. Below four successes, p is first moved down by up to half an item.
CREATE TEMP MACRO corrected(p, n) AS p - clamp(1 - n * p / 4, 0, 0.5) / n;
CREATE TEMP MACRO wilson_low(p, n) AS
if(p <= 0, 0, (p + z() ** 2 / (2 * n) - z() * sqrt(p * (1 - p) / n + z() ** 2 / (4 * n ** 2))) / (1 + z() ** 2 / n));

-- How far a mean may move towards a bound at `distance`, if the sample missed items at that bound.
CREATE TEMP MACRO larger_root(b, q, variance) AS
(b + sqrt(b ** 2 + 4 * (1 + q) * q * variance)) / (2 * (1 + q));
CREATE TEMP MACRO reach(distance, variance, n) AS
if(distance <= 0, 0, larger_root(z() ** 2 / n * (distance - variance / distance), z() ** 2 / n, variance));

-- How far a skewed total may lie above its estimate, as in Fay and Feuer's gamma limit: add the part `unseen` of one
-- item that moves it by `reach`, and take the quantile from three moments, as Wilson and Hilferty do.
CREATE TEMP MACRO gamma_step(skew, step) AS 2 * step * (3 + 3 * skew * step + (skew * step) ** 2);
CREATE TEMP MACRO gamma_quantile(skew) AS gamma_step(skew, z() / 6 - skew / 36);
CREATE TEMP MACRO gamma_spread(variance, reach, unseen) AS sqrt(variance + unseen * reach ** 2);
CREATE TEMP MACRO gamma_skew(spread, cumulant, reach, unseen) AS
coalesce(clamp(ratio(cumulant + 2 * unseen * reach ** 3, spread ** 3), -2, 3), 0);

CREATE TEMP MACRO cubic(terms, x) AS terms[1] + x * (terms[2] + x * (terms[3] + x * terms[4]));

CREATE TEMP MACRO f1_of_jaccard(j) AS 2 * j / (1 + j);

-- At least half as bad as the worst mistake, whatever the item's multiplier.
CREATE TEMP MACRO is_costly(price) AS price > 0 AND price >= getvariable('worst_cost') * (0.5 - 1e-9);

-- Small, dense numbers for a cut under a weighting, and for a class in a cell. DuckDB joins those by look-up.
CREATE TEMP MACRO cell_of(cut, weighting) AS cut * getvariable('n_weightings') + weighting;
CREATE TEMP MACRO slot_of(cell, class) AS cell::BIGINT * getvariable('n_slots') + class;

-- The type OUTCOME runs from the worst to the best.
CREATE TEMP MACRO is_right(outcome) AS outcome >= 'correct_abstention'::OUTCOME;
CREATE TEMP MACRO is_right_bucket(outcome) AS outcome >= 'within_bucket'::OUTCOME;

-- A model's first five labels, as hashes: by their probabilities, or from a JSON list of labels' keys.
-- Of equal probabilities, the first column's comes first.
CREATE TEMP MACRO first_columns(chances) AS list_transform(
    list_filter(list_sort(list_transform(
        list_zip(map_values(chances), range(cardinality(chances)::BIGINT), map_keys(chances)),
        lambda entry: { 'doubt': -entry[1], 'i': entry[2], 'key': hash('p', entry[3]) }
    ))[:5], lambda entry: entry.doubt IS NOT NULL),
    lambda entry: entry.key
);
CREATE TEMP MACRO first_words(listed) AS list_transform(from_json(listed, '["VARCHAR"]')[:5], lambda word: hash(word));
-- Where a row of `labels` stands in such a ranking. It is 6 if it is not there, or no label was given.
CREATE TEMP MACRO place_of(truth, predicted, ranking) AS coalesce(if(
    is_label(predicted),
    coalesce(list_position(ranking, hash('p', truth.column_key)), list_position(ranking, hash(truth.label_key))),
    NULL
), 6)::TINYINT;

-- The divisor of MCC or kappa. NULL where only rounding keeps it from 0.
CREATE TEMP MACRO agreement_divisor(formula, ts, tt, ss, weight) AS CASE
    WHEN formula = 'mcc' AND least(tt, ss) > 1e-13 * weight ** 2 THEN sqrt(tt * ss)
    WHEN formula = 'cohen_kappa' AND ts > 1e-13 * weight ** 2 THEN ts
END;

-- How much a further kappa makes of the difference between two categories.
CREATE TEMP MACRO kappa_distance(formula, one, other) AS CASE formula
    WHEN 'linear_kappa' THEN abs(one - other)
    WHEN 'quadratic_kappa' THEN (one - other) ** 2
    ELSE (one != other)::INTEGER
END;

-- Ten bins, each of which holds its upper edge. Rounding keeps 0.1 + 0.2 in the bin of 0.3.
CREATE TEMP MACRO bin_of(probability) AS greatest(1, ceil(round(probability * 10, 9)))::INTEGER;

-- How many independent items some weights are worth, if the items of a unit correlate by a third.
CREATE TEMP MACRO guarded_size(total, item_squares, unit_squares, n_units) AS
if(n_units = 1, 1, ratio(3 * total ** 2, 2 * item_squares + unit_squares));

-- Leaving a unit out moves a figure by more than its influence, as the rest then weigh more.
CREATE TEMP MACRO deleted(influence, share) AS influence / if(share < 1 - 1e-9, 1 - share, 1);

-- The probability of a label, by the best that the model gives. NULL where it gives nothing.
CREATE TEMP MACRO probability_of(reply, code, column_key, is_positive) AS if(code IS NULL, NULL, coalesce(
    reply.probabilities[column_key],
    if(is_positive, reply.positive_probability, 1 - reply.positive_probability),
    CASE
        WHEN reply.answer = code THEN reply.confidence
        WHEN getvariable('n_labels') = 2 AND is_label(reply.answer) THEN 1 - reply.confidence
    END
));
