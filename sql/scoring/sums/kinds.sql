-- The kinds of item that occur, with what each side made of them: 1 is the model or the candidate,
-- and -1 the baseline. Kinds of one `mark` look the same to the metrics of `mark_values`.
-- Grain: kind, side.
{{ config(materialized='table') }}
WITH found AS (
    SELECT DISTINCT
        kind_code,
        {% for _, s in sides %}
            predicted{{ s }}, outcome{{ s }}, price{{ s }},
        {% endfor %}
        reference,
        is_excluded
    FROM {{ ref('sample') }}
),

sided AS (
    SELECT
        kind_code,
        reference,
        is_excluded,
        (row_number() OVER ())::INTEGER AS kind,
        unnest([{% for side, _ in sides %}{{ side }}, {% endfor %}])::TINYINT AS side,
        unnest([{% for _, s in sides %}predicted{{ s }}, {% endfor %}]) AS predicted,
        unnest([{% for _, s in sides %}outcome{{ s }}, {% endfor %}]) AS outcome,
        unnest([{% for _, s in sides %}price{{ s }}, {% endfor %}]) AS price
    FROM found
),

described AS (
    SELECT
        sided.*,
        is_label(sided.reference) AS has_label,
        is_label(sided.predicted) AS is_answered,
        coalesce(truth.is_positive, FALSE) AS is_positive,
        coalesce(guess.is_positive, FALSE) AS is_alert
    FROM sided
    LEFT JOIN {{ source('labels') }} AS truth ON sided.reference = truth.code
    LEFT JOIN {{ source('labels') }} AS guess ON sided.predicted = guess.code
),

signed AS (
    SELECT
        *,
        sum(hash(hash('mark', side, outcome, price, is_excluded, has_label, is_answered, is_positive, is_alert)))
            OVER (PARTITION BY kind) AS signature
    FROM described
)

SELECT
    * EXCLUDE (signature),
    (dense_rank() OVER (ORDER BY signature))::INTEGER AS mark
FROM signed
