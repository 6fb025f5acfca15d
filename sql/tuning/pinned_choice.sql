-- Marks, as a pair's choice, the operating point at which its pinned threshold works.
UPDATE choices SET
    chosen = (
        SELECT min(curve.threshold) FROM curve
        WHERE curve.pair = {{ pair }} AND curve.threshold >= {{ value | literal }}
    )
WHERE pair = {{ pair }}
