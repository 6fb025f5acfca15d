-- Alpha and the share of agreeing pairs. Variances come from leaving out one unit at a time, and
-- `reach` allows for disagreements that the sample happened not to hold.
-- Grain: field.
WITH totals AS (
    SELECT
        field,
        count(*) AS n_units,
        sum(n_items)::BIGINT AS n_items,
        fsum(observed) AS observed,
        fsum(to_all) AS expected,
        fsum(agreeing) AS agreeing,
        fsum(agreeing) / sum(n_items) AS percent_agreement,
        if(n_values > 1, 1 - ratio((n - 1) * fsum(observed), fsum(to_all)), NULL) AS alpha,
        1 - ratio(farthest * n * (n - 1), fsum(to_all)) AS worst_alpha
    FROM {{ ref('disagreements') }}
    GROUP BY field, n, n_values, farthest
),

deleted AS (
    SELECT
        field,
        totals.expected - 2 * own.to_all + own.to_own AS rest,
        if(
            rest > 1e-9 * totals.expected,
            1 - (own.n - own.n_judgments - 1) * (totals.observed - own.observed) / rest,
            1
        ) - totals.alpha AS alpha_shift,
        ratio(totals.agreeing - own.agreeing, totals.n_items - own.n_items) - totals.percent_agreement AS share_shift
    FROM {{ ref('disagreements') }} AS own
    INNER JOIN totals USING (field)
),

spreads AS (
    SELECT
        field,
        nullif(count(*) - 1, 0) AS degrees,
        sqrt(degrees / count(*) * fsum(alpha_shift ** 2)) AS std_error,
        degrees * fsum(alpha_shift ** 2) * (t(degrees) / z()) ** 2 AS alpha_variance,
        degrees * fsum(share_shift ** 2) * (t(degrees) / z()) ** 2 AS share_variance
    FROM deleted
    GROUP BY field
),

given AS (
    SELECT
        field,
        count(DISTINCT annotator) AS n_annotators,
        count(value) AS n_judgments,
        count(*) - count(value) AS n_unreadable
    FROM {{ ref('annotator_judgments') }}
    GROUP BY field
)

SELECT
    field,
    field_levels.level,
    alpha,
    std_error,
    if(n_units > 1, clamp(alpha - reach(alpha - worst_alpha, alpha_variance, n_units), -1, 1), NULL) AS alpha_low,
    if(n_units > 1, clamp(alpha + reach(1 - alpha, alpha_variance, n_units), -1, 1), NULL) AS alpha_high,
    percent_agreement,
    if(n_units > 1, clamp(percent_agreement - reach(percent_agreement, share_variance, n_units), 0, 1), NULL)
        AS percent_agreement_low,
    if(n_units > 1, clamp(percent_agreement + reach(1 - percent_agreement, share_variance, n_units), 0, 1), NULL)
        AS percent_agreement_high,
    coalesce(totals.n_items, 0) AS n_items,
    coalesce(totals.n_units, 0) AS n_units,
    given.* EXCLUDE (field),
    CASE
        WHEN totals.n_items IS NULL THEN 'no item has two readable judgments'
        WHEN alpha IS NULL THEN 'every judgment is the same, so chance would agree as well'
        WHEN totals.n_units = 1 THEN 'one unit gives no interval'
    END AS note
FROM given
INNER JOIN {{ source('field_levels') }} AS field_levels USING (field)
LEFT JOIN totals USING (field)
LEFT JOIN spreads USING (field)
