-- Alpha and the share of agreeing pairs. Variances come from leaving out one unit at a time, and
-- `reach` allows for disagreements that the sample happened not to hold.
-- Grain: field.
WITH parts AS (
    SELECT * FROM {{ ref('disagreements') }}
    {% if multi_label %}
        UNION ALL BY NAME
        SELECT * FROM {{ ref('label_disagreements') }}
    {% endif %}
),

totals AS (
    SELECT
        field,
        sum(n_alike)::BIGINT AS n_units,
        sum(n_alike * n_items)::BIGINT AS n_items,
        fsum(n_alike * observed) AS observed,
        fsum(n_alike * to_all) AS expected,
        fsum(n_alike * agreeing) AS agreeing,
        fsum(n_alike * agreeing) / sum(n_alike * n_items) AS percent_agreement,
        if(n_values > 1, 1 - ratio((n - 1) * fsum(n_alike * observed), expected), NULL) AS alpha,
        1 - ratio(farthest * n * (n - 1), expected) AS worst_alpha
    FROM parts
    GROUP BY field, n, n_values, farthest
),

deleted AS (
    SELECT
        field,
        own.n_alike,
        totals.expected - 2 * own.to_all + own.to_own AS rest,
        if(
            rest > 1e-9 * totals.expected,
            1 - (own.n - own.n_judgments - 1) * (totals.observed - own.observed) / rest,
            1
        ) - totals.alpha AS alpha_shift,
        ratio(totals.agreeing - own.agreeing, totals.n_items - own.n_items) - totals.percent_agreement AS share_shift
    FROM parts AS own
    INNER JOIN totals USING (field)
),

spreads AS (
    SELECT
        field,
        nullif(sum(n_alike)::BIGINT - 1, 0) AS degrees,
        sqrt(degrees / sum(n_alike)::BIGINT * fsum(n_alike * alpha_shift ** 2)) AS std_error,
        degrees * fsum(n_alike * alpha_shift ** 2) * (t(degrees) / z()) ** 2 AS alpha_variance,
        degrees * fsum(n_alike * share_shift ** 2) * (t(degrees) / z()) ** 2 AS share_variance
    FROM deleted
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
FROM {{ ref('judgment_counts') }} AS given
INNER JOIN {{ source('field_levels') }} AS field_levels USING (field)
LEFT JOIN totals USING (field)
LEFT JOIN spreads USING (field)
