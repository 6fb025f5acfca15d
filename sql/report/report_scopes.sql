-- The reference versions and splits that have a scorecard.
-- Grain: scope.
SELECT DISTINCT
    scope,
    reference_version,
    split
FROM {{ ref('report_cards') }}
