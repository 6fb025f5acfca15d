-- The formulas that the intervals share. docs/metrics.md explains them.

CREATE OR REPLACE TEMP MACRO z() AS 1.959963984540054::DOUBLE;

-- Student's 0.975 quantile, which DuckDB lacks: a polynomial in 1 / degrees, good to 2e-5.
CREATE OR REPLACE TEMP MACRO t_polynomial(x) AS
z() * exp(x * (1.210795 + x * (0.699699 + x * (0.202359 + x * (-0.38386 + x * (0.15926 - x * 0.019077))))));
CREATE OR REPLACE TEMP MACRO t(degrees) AS t_polynomial(1 / greatest(degrees, 1));

-- Wilson's lower limit. Below four successes, p is first moved down by up to half an item.
CREATE OR REPLACE TEMP MACRO corrected(p, n) AS p - clamp(1 - n * p / 4, 0, 0.5) / n;
CREATE OR REPLACE TEMP MACRO wilson_low(p, n) AS
if(p <= 0, 0, (p + z() ** 2 / (2 * n) - z() * sqrt(p * (1 - p) / n + z() ** 2 / (4 * n ** 2))) / (1 + z() ** 2 / n));

-- How far a mean may move towards a bound at `distance`, if the sample missed items at that bound.
CREATE OR REPLACE TEMP MACRO larger_root(b, q, variance) AS
(b + sqrt(b ** 2 + 4 * (1 + q) * q * variance)) / (2 * (1 + q));
CREATE OR REPLACE TEMP MACRO reach(distance, variance, n) AS
if(distance <= 0, 0, larger_root(z() ** 2 / n * (distance - variance / distance), z() ** 2 / n, variance));

CREATE OR REPLACE TEMP MACRO f1_of_jaccard(j) AS 2 * j / (1 + j);

-- At least half as bad as the worst mistake, whatever the item's multiplier.
CREATE OR REPLACE TEMP MACRO is_costly(cost, multiplier) AS
cost > 0 AND cost >= multiplier * getvariable('worst_cost') * (0.5 - 1e-9);

-- One unit's share of a weighted mean of `a`, over tallies of `n` items that each weigh `w`.
-- A mean is well determined only if many units hold a high value, and many a low one.
CREATE OR REPLACE TEMP MACRO mean_sums(n, w, a, is_high, is_low) AS {
    'x': fsum(n * w),
    'y': fsum(n * w * a),
    'yy': fsum(n * w * a * a),
    'ww': fsum(n * w * w),
    'n': sum(if(w > 0, n, 0)),
    'has_high': bool_or(w > 0 AND is_high),
    'has_low': bool_or(w > 0 AND is_low)
};

-- The same for a share: how much of the weight `w` lies on items that `hit`.
CREATE OR REPLACE TEMP MACRO share_sums(n, w, hit) AS {
    'x': fsum(n * w),
    'y': fsum(if(hit, n * w, 0)),
    'yy': fsum(if(hit, n * w, 0)),
    'ww': fsum(n * w * w),
    'n': sum(if(w > 0, n, 0)),
    'has_high': bool_or(w > 0 AND hit),
    'has_low': bool_or(w > 0 AND NOT hit)
};

-- Equal for two groups of rows if they hold as much `n` of each `kind`, which is a hash.
CREATE OR REPLACE TEMP MACRO signature(n, kind) AS
sum((n * steps_in_an_item())::BIGINT::HUGEINT * (hash(kind) >> 1));

-- The type OUTCOME runs from the worst to the best.
CREATE OR REPLACE TEMP MACRO is_right(outcome) AS outcome >= 'correct_abstention'::OUTCOME;
CREATE OR REPLACE TEMP MACRO is_right_bucket(outcome) AS outcome >= 'within_bucket'::OUTCOME;

-- Whether an item of a class was predicted as that class.
CREATE OR REPLACE TEMP MACRO finds(outcome, is_bucket) AS
outcome = 'correct'::OUTCOME OR (is_bucket AND outcome = 'within_bucket'::OUTCOME);

-- The divisor of MCC or kappa. NULL where only rounding keeps it from 0.
CREATE OR REPLACE TEMP MACRO agreement_room(formula, ts, tt, ss, weight) AS CASE
    WHEN formula = 'mcc' AND least(tt, ss) > 1e-13 * weight ** 2 THEN sqrt(tt * ss)
    WHEN formula = 'cohen_kappa' AND ts > 1e-13 * weight ** 2 THEN ts
END;
