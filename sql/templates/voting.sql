{# The same vote is taken on the models' real answers and on answers drawn by chance. #}

{# The models' vote on each item that at least `min_models` of them answered. #}
{% macro votes_of(answers, skills, min_models) %}
    WITH by_item AS (
        SELECT
            item_id,
            count(DISTINCT model) AS n_models,
            count(DISTINCT model) FILTER (vote_weight > 0) AS n_voters,
            fsum(share) AS n,
            fsum(share * vote_weight) AS total_weight,
            fsum(share * skill) / n AS mean_skill,
            fsum(share * skill ** 2) / n - mean_skill ** 2 AS skill_variance,
            fsum(if(label = reference, share, 0)) / n AS share_right,
            fsum(if(label = reference, share * skill, 0)) / n - share_right * mean_skill AS covariance
        FROM {{ answers }}
        INNER JOIN {{ skills }} USING (model)
        GROUP BY item_id
    )

    SELECT
        item_id,
        label,
        n_models,
        share_right,
        bool_or(label = reference) AS is_reference,
        fsum(share * vote_weight) / total_weight AS support,
        count(DISTINCT model) FILTER (vote_weight > 0) AS n_supporters,
        min(model_number) FILTER (is_strong) < max(model_number) FILTER (is_strong) AS has_two_strong,
        if(
            skill_variance > 1e-12 AND share_right > 1e-9 AND share_right < 1 - 1e-9,
            round(clamp(covariance / sqrt(skill_variance * share_right * (1 - share_right)), -1, 1), 9),
            NULL
        ) AS discrimination
    FROM {{ answers }}
    INNER JOIN {{ skills }} USING (model)
    INNER JOIN by_item USING (item_id)
    WHERE n_models >= {{ min_models }} AND n_voters > 1
    GROUP BY item_id, label, n_models, share_right, total_weight, skill_variance, covariance
{% endmacro %}

{# The items whose reference the vote puts in doubt. `margin` is how far the best other label leads it. #}
{% macro doubts_of(votes) %}
    WITH tallied AS (
        SELECT
            item_id,
            n_models,
            share_right,
            discrimination,
            round(max(if(is_reference, 0, support)) - max(if(is_reference, support, 0)), 9) AS margin,
            bool_or(coalesce(has_two_strong, FALSE))
            FILTER (NOT is_reference AND support > 0.5 + 1e-9 AND n_supporters > 1) AS are_strong
        FROM {{ votes }}
        WHERE share_right < 1
        GROUP BY item_id, n_models, share_right, discrimination
    )

    SELECT
        item_id,
        margin,
        concat_ws(
            '; ',
            CASE are_strong
                WHEN TRUE THEN 'strong models agree on another label'
                WHEN FALSE THEN 'models agree on another label'
            END,
            if(share_right < 1e-9, 'every model is wrong', NULL),
            -- The correlation's t test, at 2.5%.
            if(
                n_models >= 5 AND discrimination < -t(n_models - 2) / sqrt(n_models - 2 + t(n_models - 2) ** 2),
                'negative discrimination',
                NULL
            )
        ) AS reason
    FROM tallied
    WHERE reason != ''
{% endmacro %}
