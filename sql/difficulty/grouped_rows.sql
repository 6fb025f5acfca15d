-- A batch's rows with their difficulty group, and the features that annotators settled.
-- Grain: line.
SELECT
    stored.* EXCLUDE ({% for key in replaced %}{{ ('ref_' ~ key) | identifier }}, {% endfor %}object),
    {% for place, key in judged %}
        profiles.profile[{{ place }}] AS {{ ('ref_' ~ key) | identifier }},
    {% endfor %}
    profile_groups.name AS {{ ('ref_' ~ column) | identifier }}
FROM {{ source('stored_batch') }} AS stored
INNER JOIN {{ ref('profiles') }} ON stored.line = profiles.line
INNER JOIN {{ source('profile_groups') }}
    ON profiles.profile IS NOT DISTINCT FROM {{ source('profile_groups') }}.profile
