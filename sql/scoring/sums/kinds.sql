-- The kinds of item that occur, with what each side made of them: 1 is the model or the candidate,
-- and -1 the baseline. Kinds of one `mark` look the same to the metrics of `mark_values`.
-- The `n_` columns count labels, and the `nodes_` labels with their buckets: true, said, and both.
-- Grain: kind, side.
{{ config(materialized='table') }}
{% set coded = ref('label_sets') if multi_label else source('labels') %}
{% set traits = ['has_label', 'is_answered', 'is_positive', 'is_alert', 'n_true', 'n_said', 'n_both']
    + ['n_decided'] * multi_label + ['nodes_true', 'nodes_said', 'nodes_both'] * (n_levels > 1)
    + ['steps', 'is_graded'] * is_ordered + ['place'] * has_ranks %}
WITH found AS (
    SELECT DISTINCT
        kind_code,
        {% for _, s in sides %}
            predicted{{ s }}, outcome{{ s }}, price{{ s }},
            {% if has_ranks %}place{{ s }},{% endif %}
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
        {% if has_ranks %}unnest([{% for _, s in sides %}place{{ s }}, {% endfor %}]) AS place,{% endif %}
        unnest([{% for side, _ in sides %}{{ side }}, {% endfor %}])::TINYINT AS side,
        unnest([{% for _, s in sides %}predicted{{ s }}, {% endfor %}]) AS predicted,
        unnest([{% for _, s in sides %}outcome{{ s }}, {% endfor %}]) AS outcome,
        unnest([{% for _, s in sides %}price{{ s }}, {% endfor %}]) AS price
    FROM found
),

described AS (
    SELECT
        sided.*,
        {% if multi_label %}
            truth.classes AS true_classes,
            {% if has_undecided %}
                without(classes_of(truth.undecided), truth.classes) AS open_classes,
                without(classes_of(without(guess.labels, truth.undecided)), open_classes) AS said_classes,
            {% else %}
                guess.classes AS said_classes,
            {% endif %}
            len(truth.labels) AS n_true,
            len({{ 'without(guess.labels, truth.undecided)' if has_undecided else 'guess.labels' }}) AS n_said,
            n_true - len(without(truth.labels, guess.labels)) AS n_both,
            getvariable('n_labels') - len(truth.undecided) AS n_decided,
        {% else %}
            (sided.reference BETWEEN 0 AND getvariable('n_labels') - 1)::INTEGER AS n_true,
            (sided.predicted BETWEEN 0 AND getvariable('n_labels') - 1)::INTEGER AS n_said,
            n_true * (sided.reference = sided.predicted)::INTEGER AS n_both,
        {% endif %}
        {% if n_levels > 1 %}
            {% set said = 'said_classes' if multi_label else 'guess.classes' %}
            coalesce(len(truth.classes), 0) AS nodes_true,
            coalesce(len({{ said }}), 0) AS nodes_said,
            coalesce(len(list_intersect(truth.classes, {{ said }})), 0) AS nodes_both,
        {% endif %}
        {% if is_ordered %}
            guess.code - truth.code AS steps,
            -- By every side, so that two models' steps are compared on the same items.
            is_label(sided.reference) AND bool_and(is_label(sided.predicted)) OVER (PARTITION BY sided.kind)
                AS is_graded,
        {% endif %}
        is_label(sided.reference) AS has_label,
        is_label(sided.predicted) AS is_answered,
        coalesce(truth.is_positive, FALSE) AS is_positive,
        coalesce(guess.is_positive, FALSE) AS is_alert
    FROM sided
    LEFT JOIN {{ coded }} AS truth ON sided.reference = truth.code
    LEFT JOIN {{ coded }} AS guess ON sided.predicted = guess.code
),

signed AS (
    SELECT
        *,
        sum(hash(hash('mark', side, outcome, price, is_excluded, {{ traits | join(', ') }})))
            OVER (PARTITION BY kind) AS signature
    FROM described
)

SELECT
    * EXCLUDE (signature),
    (dense_rank() OVER (ORDER BY signature))::INTEGER AS mark
FROM signed
