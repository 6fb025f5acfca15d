-- Sets of labels, for a rubric with `multi_label`. A set is a sorted list of the labels' codes.

-- A set's own code, which is a label's to `is_label`. Among a million sets, the chance that any two share
-- one is under 1 in ten million.
CREATE TEMP MACRO set_code(labels, undecided) AS
(hash(labels::SMALLINT[]::VARCHAR || undecided::SMALLINT[]::VARCHAR) >> 1)::BIGINT;

CREATE TEMP MACRO without(labels, others) AS list_filter(labels, lambda own: NOT list_contains(others, own));

-- What one row of `label_sets` lacks of another, and what it adds.
CREATE TEMP MACRO missed_by(guess, truth) AS without(truth.labels, guess.labels);
CREATE TEMP MACRO added_by(guess, truth) AS without(guess.labels, truth.labels || truth.undecided);

CREATE TEMP MACRO missed_cost(labels) AS
coalesce(list_sum(list_transform(labels, lambda code: getvariable('missed_costs')[code + 1])), 0);
CREATE TEMP MACRO false_alarm_cost(labels) AS
coalesce(list_sum(list_transform(labels, lambda code: getvariable('false_alarm_costs')[code + 1])), 0);

-- The labels with all their buckets; and one number for their outermost buckets.
CREATE TEMP MACRO classes_of(labels) AS
list_distinct(flatten(list_transform(labels, lambda code: getvariable('label_paths')[code + 1])));
CREATE TEMP MACRO buckets_code(labels) AS
set_code(list_sort(list_distinct(list_transform(labels, lambda code: getvariable('label_paths')[code + 1][1]))), []);

CREATE TEMP MACRO names_of(labels) AS list_transform(labels, lambda code: getvariable('label_names')[code + 1]);
CREATE TEMP MACRO spelled(labels) AS CASE
    WHEN len(labels) = 0 THEN '(none)'
    WHEN getvariable('names_are_plain') THEN array_to_string(names_of(labels), '|')
    ELSE to_json(names_of(labels))::VARCHAR
END;
CREATE TEMP MACRO set_name(labels, undecided) AS
spelled(labels) || if(len(undecided) = 0, '', ' (undecided: ' || spelled(undecided) || ')');
