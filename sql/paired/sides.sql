-- Splits a duel's tallies into each model's own, so that the usual SQL gives each model's figures.
-- The candidate keeps the cell's number, and the baseline takes its negative.

-- Items of one `kind` differ only in their unit and weight.
-- Grain: cell, unit, kind, w.
CREATE OR REPLACE TEMP TABLE duel_tallies AS
SELECT
    *,
    hash('kind', {{ features | join(', ') }}) AS kind
FROM tallies
WHERE w > 0;

-- Grain: cell, unit, kind, w.
CREATE OR REPLACE TEMP TABLE tallies AS
SELECT
    unit,
    copies,
    n,
    w,
    kind,
    reference,
    is_excluded,
    multiplier,
    unnest([-cell, cell]) AS cell,
    unnest([predicted_a, predicted_b]) AS predicted,
    unnest([outcome_a, outcome_b]) AS outcome,
    unnest([cost_a, cost_b]) AS cost
FROM duel_tallies;

-- One item of each kind, as a unit by itself. A metric's sums over it are its weight and value there.
-- Grain: cell (-1 or 1), unit.
CREATE OR REPLACE TEMP VIEW lone_items AS
SELECT DISTINCT
    sign(cell) AS cell,
    kind AS unit,
    1 AS copies,
    1 AS n,
    1::DOUBLE AS w,
    reference,
    is_excluded,
    multiplier,
    predicted,
    outcome,
    cost
FROM tallies;
