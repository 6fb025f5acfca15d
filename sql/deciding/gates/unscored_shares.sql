-- The items that one model's metrics of scores leave out, on each side: positive or not, or right or wrong.
-- The class `(all)` is for its score or confidence, and each of the `codes` for that label's `p_<label>`.
-- Grain: split, weighting, slice, slice_value, class, hit.
WITH stated AS (
    SELECT
        scored.*,
        '(all)' AS class,
        if(bases.basis = 'score', coalesce(truth.is_positive, FALSE), scored.answer = scored.reference) AS hit,
        if(bases.basis = 'score', scored.score, scored.confidence) IS NULL AS is_lacking
    FROM {{ ref('scored') }}
    INNER JOIN {{ ref('score_bases') }} AS bases ON scored.pair = bases.pair
    LEFT JOIN {{ ref('label_sets') if multi_label else source('labels') }} AS truth ON scored.reference = truth.code
    WHERE bases.basis = 'score' OR is_label(scored.answer)
    {% if codes %}
        UNION ALL
        SELECT
            scored.*,
            classes.name AS class,
            {{ 'list_contains(truth.labels, classes.class)' if multi_label else 'scored.reference = classes.class' }}
                AS hit,
            chances.chance IS NULL AS is_lacking
        FROM {{ ref('scored') }}
        INNER JOIN {{ source('classes') }} ON classes.class IN ({{ codes | join(', ') }})
        LEFT JOIN {{ ref('label_chances') }} AS chances
            ON
                scored.item_id = chances.item_id AND scored.trial IS NOT DISTINCT FROM chances.trial
                AND classes.class = chances.code
        {% if multi_label %}
            INNER JOIN {{ ref('label_sets') }} AS truth ON scored.reference = truth.code
            WHERE NOT list_contains(truth.undecided, classes.class)
        {% endif %}
    {% endif %}
),

placed AS (
    SELECT
        *,
        answer = abstained_code() AS is_withheld,
        unnest([
            {% for name, column in slices %}{ 'slice': {{ name | literal }}, 'slice_value': {{ column }} },
            {% endfor %}
            { 'slice': '(all)', 'slice_value': '(all)' }
        ], recursive := TRUE)
    FROM stated
)

{% for name in weighting_names %}
    {% set w = 'weight_' ~ loop.index0 %}
    SELECT
        split,
        {{ name | literal }} AS weighting,
        slice,
        slice_value,
        class,
        hit,
        sum(share) FILTER (is_lacking AND NOT is_withheld) AS n_lacking,
        ratio(fsum({{ w }}) FILTER (is_lacking AND NOT is_withheld), fsum({{ w }})) AS lacking,
        ratio(fsum({{ w }}) FILTER (is_lacking AND is_label(reference)), fsum({{ w }})) AS lacking_or_withheld
    FROM placed
    GROUP BY split, slice, slice_value, class, hit
    {% if not loop.last %}UNION ALL{% endif %}
{% endfor %}
