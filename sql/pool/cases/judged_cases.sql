-- What would come of each combination of answers under each label that its rows have, or could have.
-- With many labels, those that could be are a choice that holds the best and the worst: some from many
-- buckets, the answers' own and their neighbours, those with a cost of their own, and the target's.
-- Grain: answers, reference.
{{ config(materialized='table') }}
{% from 'templates/judging.sql' import judged %}
{% set roles = {-1: 'baseline', 1: 'candidate'} %}
WITH seen AS (
    SELECT DISTINCT
        {% for _, s in sides %}predicted{{ s }},{% endfor %}
        pair,
        answers,
        reference
    FROM {{ ref('pool_answers') }}
),

combinations AS (
    SELECT DISTINCT * EXCLUDE (reference) FROM seen
),

placed AS (
    SELECT
        code,
        bucket,
        row_number() OVER (PARTITION BY bucket ORDER BY code) AS place
    FROM {{ source('labels') }}
),

for_all AS (
    (
        SELECT code FROM placed
        ORDER BY place, code LIMIT 30
    )
    UNION
    SELECT code FROM {{ source('members') }} SEMI JOIN {{ source('target') }} USING (class)
    WHERE is_label(code)
    UNION
    SELECT code FROM {{ source('reference_words') }}
    WHERE code = unanswerable_code()
    UNION
    SELECT reference FROM seen
    WHERE reference = unanswerable_code()
),

for_each AS (
    SELECT
        own.code AS predicted,
        other.code
    FROM placed AS own
    INNER JOIN placed AS other ON own.bucket = other.bucket AND other.place <= 2
    UNION
    SELECT
        code AS predicted,
        code
    FROM placed
    UNION
    SELECT
        predicted,
        arg_max(reference, (cost, reference))
    FROM {{ source('cost_pairs') }}
    GROUP BY predicted
),

cases AS (
    SELECT * FROM seen
    WHERE reference IS NOT NULL
    UNION
    SELECT
        combinations.*,
        for_all.code
    FROM combinations CROSS JOIN for_all
    {% for _, s in sides %}
        UNION
        SELECT
            combinations.*,
            for_each.code
        FROM combinations INNER JOIN for_each ON combinations.predicted{{ s }} = for_each.predicted
    {% endfor %}
),

answered AS (
    SELECT DISTINCT
        {% for side, s in sides %}
            subjects.{{ roles[side] }} AS pair{{ s }},
            {% if has_ranks %}NULL::TINYINT AS place{{ s }},{% endif %}
        {% endfor %}
        cases.* EXCLUDE (pair),
        cases.pair AS subject,
        1::DOUBLE AS multiplier
    FROM cases
    INNER JOIN {{ source('subjects') }} ON cases.pair = subjects.pair
)

SELECT
    *
    {% if is_paired %}, is_excluded_a OR is_excluded_b AS is_excluded{% endif %}
FROM (
    {{ judged('answered', sides | map('last') | list, source('labels'), source('cost_pairs'), left_out, has_costs) }}
)
