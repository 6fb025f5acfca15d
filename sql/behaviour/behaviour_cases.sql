-- Every case for every model. `failed` is the share of its trials in which some variant fails, and
-- is NULL for a case that cannot fail or was not run.
-- Grain: pair, test_case.
{{ config(materialized='table') }}
WITH trials AS (
    SELECT
        pair,
        test_case,
        bool_or(failure IS NOT NULL) AS fails,
        bool_or(failure IS NOT NULL OR has_room) AS counts,
        bool_or(failure IN ('missing', 'invalid')) AS is_unanswered
    FROM {{ ref('behaviour_tries') }}
    GROUP BY pair, test_case, trial
),

judged AS (
    SELECT
        pair,
        test_case,
        avg(fails::INTEGER) FILTER (counts) AS failed,
        bool_or(is_unanswered) AS is_unanswered
    FROM trials
    GROUP BY pair, test_case
),

cases AS (
    SELECT DISTINCT
        test_case,
        split,
        capability,
        test_type,
        case_id,
        case_unit
    FROM {{ ref('case_members') }}
)

SELECT
    pairs.pair,
    cases.*,
    judged.failed,
    judged.is_unanswered,
    judged.pair IS NOT NULL AS is_run,
    dense_rank() OVER (ORDER BY pairs.pair, cases.split, cases.capability, cases.test_type) AS cell
FROM {{ source('pairs') }}
CROSS JOIN cases
LEFT JOIN judged ON pairs.pair = judged.pair AND cases.test_case = judged.test_case
