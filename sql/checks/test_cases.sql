-- Rows of behavioural tests that cannot be judged, each with its first fault.
-- Grain: batch, line.
WITH faults AS (
    SELECT
        tests.item_id,
        tests.place,
        tests.line,
        CASE
            WHEN tests.test_type NOT IN ('MFT', 'INV', 'DIR')
                THEN 'test_type ' || quoted(tests.test_type) || ' is not MFT, INV or DIR'
            WHEN tests.capability IS NULL THEN 'no capability'
            WHEN tests.split IS NULL THEN 'no known split'
            WHEN tests.test_type = 'MFT'
                THEN CASE
                    WHEN NOT tests.is_labelled THEN 'an MFT needs a label'
                    WHEN min(tests.split) OVER same_case != max(tests.split) OVER same_case
                        THEN 'its case lies in two splits'
                    WHEN {{ has_unit | literal }} AND min(tests.unit) OVER same_case != max(tests.unit) OVER same_case
                        THEN 'its case lies in two sampling units'
                END
            WHEN tests.case_id IS NULL THEN 'no case_id'
            WHEN originals.item_id IS NULL THEN 'case_id ' || quoted(tests.case_id) || ' is the id of no item'
            WHEN tests.is_original
                THEN if(bool_and(tests.is_original) OVER same_case, 'an original with no variant', NULL)
            WHEN originals.test_type IN ('INV', 'DIR') AND originals.case_id != originals.item_id
                THEN 'its original ' || quoted(tests.case_id) || ' is itself a variant'
            WHEN coalesce(originals.split, '') != tests.split
                THEN 'its original ' || quoted(tests.case_id) || ' is not in ' || tests.split
            WHEN originals.unit IS NULL THEN 'its original ' || quoted(tests.case_id) || ' has no sampling unit'
            WHEN NOT (tests.tolerance >= 0 AND tests.tolerance < 1)
                THEN 'tolerance ' || quoted(tests.tolerance_text) || ' is not from 0 to below 1'
            WHEN tests.test_type = 'INV' THEN NULL
            WHEN tests.direction IS NULL
                THEN 'expected_direction is ' || quoted(tests.expected_direction) || ', not up or down'
            WHEN tests.watched IS NULL THEN 'watched_label is ' || quoted(tests.watched_label) || ', not a label'
        END AS fault
    FROM {{ ref('test_rows') }} AS tests
    LEFT JOIN {{ ref('reference_rows') }} AS originals ON tests.case_id = originals.item_id AND tests.test_type != 'MFT'
    WINDOW same_case AS (PARTITION BY tests.capability, tests.test_type, tests.case_id)
)

SELECT DISTINCT
    '' AS owner,
    'test_cases_are_sound' AS check_name,
    1 AS n,
    line,
    format('{} ({} {}: {})', coalesce(item_id, 'no id'), place, line, fault) AS example
FROM faults
WHERE fault IS NOT NULL
