-- Recent batches whose mix of labels, or of a slice, is unlike that of the batches just before.
-- A shift must be large (total variation) and unlikely by chance (chi-squared at 0.1%, counting
-- units and not items). A slice that only repeats the batch's name is passed over.
-- Grain: batch, mix.
WITH recent AS (
    SELECT * FROM {{ ref('reference_rows') }}
    WHERE position >= {{ n_batches - 2 * limits.DRIFT_WINDOW }} AND is_scored AND reference IS NOT NULL
),

sizes AS (
    SELECT
        position,
        batch,
        count(*) AS n_items,
        count(DISTINCT unit) AS n_units
    FROM recent
    GROUP BY position, batch
),

counts AS (
    SELECT
        recent.position,
        'labels' AS mix,
        {{ 'recent.reference_name' if multi_label else 'code_names.name' }} AS value,
        count(*) AS n
    FROM recent
    {% if not multi_label %}INNER JOIN {{ source('code_names') }} ON recent.reference = code_names.code{% endif %}
    GROUP BY recent.position, value
    {% for name in names %}
        UNION ALL
        SELECT
            position,
            {{ name | literal }} AS mix,
            slice_{{ loop.index0 }} AS value,
            count(*) AS n
        FROM recent
        WHERE slice_{{ loop.index0 }} != batch
        GROUP BY position, slice_{{ loop.index0 }}
    {% endfor %}
),

windows AS (
    SELECT
        own.*,
        sum(earlier.n_items) AS n_earlier,
        1 / (1 / own.n_units + 1 / sum(earlier.n_units)) AS joint_n
    FROM sizes AS own
    INNER JOIN sizes AS earlier ON own.position - earlier.position BETWEEN 1 AND {{ limits.DRIFT_WINDOW }}
    WHERE own.position >= {{ n_batches - limits.DRIFT_WINDOW }}
    GROUP BY own.position, own.batch, own.n_items, own.n_units
),

shares AS (
    SELECT
        windows.position,
        windows.batch,
        windows.joint_n,
        counts.mix,
        counts.value,
        sum(if(counts.position = windows.position, counts.n / windows.n_items, 0)) AS share,
        sum(if(counts.position < windows.position, counts.n / windows.n_earlier, 0)) AS earlier_share,
        sum(counts.n / (windows.n_items + windows.n_earlier)) AS pooled_share
    FROM windows
    INNER JOIN counts ON windows.position - counts.position BETWEEN 0 AND {{ limits.DRIFT_WINDOW }}
    GROUP BY windows.position, windows.batch, windows.joint_n, counts.mix, counts.value
)

SELECT
    '' AS owner,
    'batch_mix_is_stable' AS check_name,
    1 AS n,
    -position AS line,
    format('{} in {} ({})', mix, batch, arg_max(
        format('{} from {:.0f}% to {:.0f}%', quoted(value), 100 * earlier_share, 100 * share),
        (round(share - earlier_share, 9), value)
    )) AS example
FROM shares
GROUP BY position, batch, joint_n, mix
HAVING
    count(*) > 1 AND sum(abs(share - earlier_share)) / 2 > {{ limits.MAX_MIX_SHIFT }}
    -- Wilson and Hilferty's approximation to the chi-squared quantile.
    AND joint_n * sum((share - earlier_share) ** 2 / pooled_share)
    > (count(*) - 1) * (1 - ratio(2 / 9, count(*) - 1) + 3.09 * sqrt(ratio(2 / 9, count(*) - 1))) ** 3
