-- The confusion matrix as each further kappa sees it. That of the buckets counts what is no label as Cohen's does.
-- Those of ordered labels count the items that have a label in the reference and from each model.
-- Grain: cell, formula, kind.
{% for name in kappas %}
    SELECT
        counted.cell,
        '{{ name }}' AS formula,
        counted.kind,
        counted.weight,
        {% if name == 'bucket_kappa' %}
            coalesce(truth.bucket, abstained_code()) AS true_category,
            coalesce(guess.bucket, kinds.predicted) AS said_category
        {% else %}
            kinds.reference AS true_category,
            kinds.predicted AS said_category
        {% endif %}
    FROM {{ ref('counted') }}
    INNER JOIN {{ ref('kinds') }} ON counted.kind = kinds.kind AND counted.side = kinds.side
    {% if name == 'bucket_kappa' %}
        LEFT JOIN {{ source('labels') }} AS truth ON kinds.reference = truth.code
        LEFT JOIN {{ source('labels') }} AS guess ON kinds.predicted = guess.code
    {% else %}
        WHERE kinds.is_graded
    {% endif %}
    {% if not loop.last %}UNION ALL{% endif %}
{% endfor %}
