-- The rules of the newest gate that each scorecard's revision went through on its split. A current
-- one comes before any that is stale, and a pass on some of the batches hides no other verdict.
-- Grain: card, line.
WITH newest AS (
    SELECT
        cards.card,
        model_version,
        reference_version,
        revision,
        gate_results.scope
    FROM {{ source('gate_results') }}
    INNER JOIN {{ ref('report_cards') }} AS cards
        USING (model_version, reference_version, rubric_version, split, revision)
    QUALIFY row_number() OVER (
        PARTITION BY cards.card
        ORDER BY
            gate_results.status = 'stale' ASC,
            gate_results.gate_verdict = 'pass' AND regexp_matches(gate_results.scope, ', (since|until) ') ASC,
            gate_results.gated_at DESC,
            gate_results.scope ASC
    ) = 1
)

SELECT * FROM {{ source('gate_results') }}
INNER JOIN newest USING (model_version, reference_version, revision, scope)
ORDER BY card ASC, list_position(['fail', 'inconclusive', 'pass'], verdict) ASC, line ASC
