-- The classes that each kind of item belongs to, or was said to. A class is a label or a bucket.
-- MCC and kappa also count what is no label, under its negative code. The right answer to an
-- unanswerable item is to abstain, so those two are one class.
-- A class that the reference leaves undecided is neither true nor said, and is no true negative either.
-- Grain: kind, side, class.
{{ config(materialized='table') }}
{% if multi_label %}
    WITH listed AS (
        SELECT
            kind,
            side,
            true_classes,
            said_classes,
            unnest(true_classes || without(said_classes, true_classes){{ ' || open_classes' if has_undecided }})
                AS class
        FROM {{ ref('kinds') }}
        WHERE NOT is_excluded
    )

    SELECT
        kind,
        side,
        class,
        list_contains(true_classes, class) AS is_true,
        list_contains(said_classes, class) AS is_said
    FROM listed
{% else %}
    WITH roles AS (
        SELECT
            kind,
            side,
            unnest([TRUE, FALSE]) AS is_reference,
            unnest([reference, predicted]) AS code
        FROM {{ ref('kinds') }}
        WHERE NOT is_excluded
    )

    SELECT
        roles.kind,
        roles.side,
        members.class,
        bool_or(roles.is_reference) AS is_true,
        bool_or(NOT roles.is_reference) AS is_said
    FROM roles
    INNER JOIN {{ source('members') }} ON roles.code = members.code
    GROUP BY roles.kind, roles.side, members.class
{% endif %}
